package io.belfry.impl.keys;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.security.auth.x500.X500Principal;

/** Whom a certificate is for: a member or an authority, and its cluster. */
record CertificateSubject(String name, String cluster) {
    private static final Pattern FORM = Pattern.compile("CN=([\\w. -]{1,64}),O=([\\w-]{1,64})");

    /** Parses a name. One of any other form is untrusted text, and becomes "?" so that it is never shown. */
    static CertificateSubject of(X500Principal principal) {
        Matcher parts = FORM.matcher(principal.getName());
        return parts.matches()
                ? new CertificateSubject(parts.group(1), parts.group(2))
                : new CertificateSubject("?", "?");
    }

    X500Principal principal() {
        return new X500Principal("CN=" + name + ",O=" + cluster);
    }
}
