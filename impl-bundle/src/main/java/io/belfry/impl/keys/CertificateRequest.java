package io.belfry.impl.keys;

import static io.belfry.model.internal.SettingsReader.check;

import io.belfry.impl.settings.Settings;
import io.belfry.spi.MemberAddress;
import java.security.cert.CertificateParsingException;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import org.bouncycastle.util.IPAddress;

/** A member that needs a certificate, and the hosts that HTTPS clients reach it by. */
record CertificateRequest(String name, List<String> hosts) {
    private static final Pattern IP =
            Pattern.compile("[0-9]{1,3}(\\.[0-9]{1,3}){3}|[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*");
    private static final Pattern DNS =
            Pattern.compile("[A-Za-z0-9][A-Za-z0-9-]{0,62}(\\.[A-Za-z0-9][A-Za-z0-9-]{0,62}){0,30}");

    /** Reads {@code name} or {@code name=host,host}. A listed host that no certificate can name is left out. */
    static CertificateRequest parse(String text, List<MemberAddress> listed) {
        String[] parts = text.split("=", 2);
        String name = parts[0];
        check(
                Settings.MEMBER_NAME.matcher(name).matches(),
                "\"" + name
                        + "\" is not a member's name: 1 to 64 letters, digits, -, _ and ., starting with a letter or digit.");
        if (parts.length == 1) {
            return new CertificateRequest(
                    name,
                    listed.stream()
                            .filter(member -> member.name().equals(name))
                            .map(MemberAddress::host)
                            .filter(CertificateRequest::isHost)
                            .toList());
        }
        List<String> hosts = List.of(parts[1].split(",", -1));
        hosts.forEach(host -> check(
                isHost(host),
                "\"" + host + "\" is not a host name or an IP address. Write " + name
                        + "=HOST,HOST without ports, brackets or underscores."));
        return new CertificateRequest(name, hosts);
    }

    static CertificateRequest renewing(Credential old) throws CertificateParsingException {
        Collection<List<?>> names = old.certificate().getSubjectAlternativeNames();
        return new CertificateRequest(
                old.subject().name(),
                names == null
                        ? List.of()
                        : names.stream()
                                .map(each -> String.valueOf(each.get(1)))
                                .toList());
    }

    private static boolean isHost(String text) {
        return IP.matcher(text).matches()
                ? IPAddress.isValid(text)
                : DNS.matcher(text).matches();
    }
}
