package io.belfry.web.internal;

import io.belfry.spi.LoginRealm;
import java.util.Optional;
import java.util.function.Predicate;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;

/** Asks each realm that is a service now, until one knows the login. */
final class RegisteredRealms implements LoginRealm {
    @Override
    public Optional<Predicate<String>> login(String user, String password) {
        Bundle bundle = FrameworkUtil.getBundle(RegisteredRealms.class);
        BundleContext context = bundle == null ? null : bundle.getBundleContext();
        if (context == null) {
            return Optional.empty();
        }
        try {
            return context.getServiceReferences(LoginRealm.class, null).stream()
                    .flatMap(realm -> ask(context, realm, user, password).stream())
                    .findFirst();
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
