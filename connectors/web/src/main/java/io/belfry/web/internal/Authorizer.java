package io.belfry.web.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.spi.LoginRealm;
import java.nio.charset.StandardCharsets;
import java.security.Principal;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.security.auth.Subject;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.LoginContext;
import javax.security.auth.login.LoginException;
import javax.servlet.http.HttpServletRequest;
import org.apache.karaf.jaas.boot.principal.ClientPrincipal;
import org.apache.karaf.jaas.boot.principal.RolePrincipal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets in those whom Karaf's console would let run the matching commands. A login may block, as on LDAP. */
final class Authorizer {
    private static final Logger LOG = LoggerFactory.getLogger(Authorizer.class);
    private static final String REALM = "karaf";
    private static final String BASIC = "Basic ";
    /** OpenDaylight ships with it, where it is meant for SSH alone. */
    private static final String STOCK_LOGIN = "karaf:karaf";

    private final LoginRealm otherRealms = new RegisteredRealms();

    private final Function<String, Optional<String>> rules;

    /** Takes the rule for a command, as it is written in Karaf's ACL file. */
    Authorizer(Function<String, Optional<String>> rules) {
        this.rules = rules;
    }

    /** Throws a {@link HttpRefusal} unless the request may go on. */
    void admit(HttpServletRequest request, List<String> commands, Optional<String> ownRole) {
        if (!commands.isEmpty() && isFromAnotherSite(request)) {
            throw new HttpRefusal(403, "A page of another origin may not send this request.");
        }
        Predicate<String> holds = login(request).or("*"::equals);
        if (ownRole.filter(holds).isPresent()) {
            return;
        }
        commands.forEach(command -> {
            List<String> roles = rolesFor(command);
            if (roles.stream().noneMatch(holds)) {
                throw new HttpRefusal(
                        403,
                        "This needs a role that may run belfry:" + command + ": "
                                + (roles.isEmpty() ? "there is none" : String.join(" or ", roles)) + ".");
            }
        });
    }

    /** Guards against CSRF: a browser adds a remembered login to any site's requests, and even a GET takes events from a group. */
    private static boolean isFromAnotherSite(HttpServletRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        if (site != null) {
            return !site.equals("same-origin") && !site.equals("none");
        }
        String origin = request.getHeader("Origin");
        return origin != null && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.getHeader("Host"));
    }

    private Predicate<String> login(HttpServletRequest request) {
        String credentials = credentialsIn(request.getHeader("Authorization"));
        int colon = credentials.indexOf(':');
        if (colon < 1) {
            throw challenge("This needs a Karaf login, by HTTP Basic authentication.");
        }
        if (credentials.equals(STOCK_LOGIN)) {
            throw challenge(
                    "Karaf's stock login opens none of Belfry's routes. Change its password in etc/users.properties.");
        }
        String user = credentials.substring(0, colon);
        String secret = credentials.substring(colon + 1);
        return loginToKaraf(request, user, secret)
                .or(() -> otherRealms.login(user, secret))
                .orElseThrow(() -> challenge("The realm " + REALM + " refused this user or password."));
    }

    private static Optional<Predicate<String>> loginToKaraf(HttpServletRequest request, String user, String secret) {
        Subject subject = new Subject();
        subject.getPrincipals().add(new ClientPrincipal("http", request.getRemoteAddr()));
        try {
            new LoginContext(REALM, subject, callbacks -> {
                        for (Callback callback : callbacks) {
                            if (callback instanceof NameCallback name) {
                                name.setName(user);
                            } else if (callback instanceof PasswordCallback password) {
                                password.setPassword(secret.toCharArray());
                            } else {
                                throw new UnsupportedCallbackException(callback);
                            }
                        }
                    })
                    .login();
        } catch (LoginException | SecurityException e) {
            LOG.debug("A login from {} was refused", request.getRemoteAddr(), e);
            return Optional.empty();
        }
        return Optional.of(role -> holds(subject.getPrincipals(), role));
    }

    private static String credentialsIn(@Nullable String header) {
        if (header == null || !header.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
            return "";
        }
        try {
            byte[] bytes =
                    Base64.getDecoder().decode(header.substring(BASIC.length()).strip());
            String text = new String(bytes, UTF_8);
            // Python's requests, for one, sends Latin-1 whatever the challenge asks for.
            return Arrays.equals(text.getBytes(UTF_8), bytes) ? text : new String(bytes, StandardCharsets.ISO_8859_1);
        } catch (IllegalArgumentException notBase64) {
            return "";
        }
    }

    private static HttpRefusal challenge(String message) {
        return new HttpRefusal(
                401, message, Map.of("WWW-Authenticate", "Basic realm=\"" + REALM + "\", charset=\"UTF-8\""));
    }

    private List<String> rolesFor(String command) {
        return Stream.of(rules.apply(command)
                        .orElse("admin")
                        .replaceFirst("(?s)#.*", "")
                        .split(","))
                .map(String::strip)
                .filter(role -> !role.isEmpty())
                .toList();
    }

    /** Karaf writes a role as a name, or as a principal's class and name. */
    private static boolean holds(Set<Principal> principals, String role) {
        return principals.stream()
                .anyMatch(principal -> (principal instanceof RolePrincipal && role.equals(principal.getName()))
                        || role.equals(principal.getClass().getName() + ":" + principal.getName()));
    }
}
