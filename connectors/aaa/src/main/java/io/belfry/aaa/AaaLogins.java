package io.belfry.aaa;

import io.belfry.spi.LoginRealm;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.shiro.authc.AuthenticationException;
import org.apache.shiro.authc.UsernamePasswordToken;
import org.apache.shiro.mgt.SecurityManager;
import org.apache.shiro.subject.PrincipalCollection;
import org.opendaylight.aaa.shiro.web.env.AAAShiroWebEnvironment;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Asks the realms that guard RESTCONF, whichever those are, and opens no session. */
@Component(immediate = true)
public final class AaaLogins implements LoginRealm {
    private final SecurityManager shiro;

    @Activate
    public AaaLogins(@Reference AAAShiroWebEnvironment environment) {
        shiro = environment.getSecurityManager();
    }

    /** AAA has no viewers, and calls those who are not administrators users. */
    @Override
    public Optional<Predicate<String>> login(String user, String password) {
        try {
            PrincipalCollection who = shiro.authenticate(new UsernamePasswordToken(user, password))
                    .getPrincipals();
            return Optional.of(role -> shiro.hasRole(who, role)
                    || (role.equals("viewer") && (shiro.hasRole(who, "user") || shiro.hasRole(who, "admin"))));
        } catch (AuthenticationException e) {
            return Optional.empty();
        }
    }
}
