package io.belfry.web.internal;

import io.belfry.model.osgi.internal.DeclaredServices;
import io.belfry.spi.LoginRealm;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;

/** Asks each realm that is a service now, until one knows the login. While one has yet to start, the answer is to try again. */
final class RegisteredRealms implements LoginRealm {
    @Override
    public Optional<Predicate<String>> login(String user, String password) {
        Bundle bundle = FrameworkUtil.getBundle(RegisteredRealms.class);
        BundleContext context = bundle == null ? null : bundle.getBundleContext();
        if (context == null) {
            return Optional.empty();
        }
        // First, so that a realm which starts meanwhile is not taken to have refused.
        List<String> starting = DeclaredServices.missing(context, LoginRealm.class);
        try {
            Optional<Predicate<String>> roles = context.getServiceReferences(LoginRealm.class, null).stream()
                    .flatMap(realm -> ask(context, realm, user, password).stream())
                    .findFirst();
            if (roles.isEmpty() && !starting.isEmpty()) {
                throw HttpRefusal.busy("The logins of " + starting.get(0)
                        + " cannot be checked yet. Try again, or try another member.");
            }
            return roles;
        } catch (InvalidSyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Optional<Predicate<String>> ask(
            BundleContext context, ServiceReference<LoginRealm> realm, String user, String password) {
        try {
            return Optional.ofNullable(context.getService(realm)).flatMap(found -> found.login(user, password));
        } finally {
            context.ungetService(realm);
        }
    }
}
