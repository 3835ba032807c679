package io.belfry.spi;

import java.util.Optional;
import java.util.function.Predicate;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Further logins for Belfry's routes, beside those of Karaf's realm. Register it as an OSGi service. While an installed
 * bundle declares this service and has yet to register it, the member is not ready, and answers unknown logins with 503.
 */
@ConsumerType
@FunctionalInterface
public interface LoginRealm {
    /**
     * Checks a login. It is called on several threads, and may block.
     *
     * @return whether the user holds a role, by the name that Karaf's ACL rules give it; nothing if the login is refused
     */
    Optional<Predicate<String>> login(String user, String password);
}
