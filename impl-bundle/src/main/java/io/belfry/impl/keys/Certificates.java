package io.belfry.impl.keys;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.HexFormat;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/** Makes keys on the curve P-256 with the JDK, and their certificates with Bouncy Castle, since the JDK has no API that signs one. */
@SuppressWarnings("JavaUtilDate") // Both libraries take dates.
final class Certificates {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int SERIAL_BITS = 127;

    private Certificates() {}

    static byte[] random(int count) {
        byte[] bytes = new byte[count];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    static String randomHex(int bytes) {
        return HexFormat.of().formatHex(random(bytes));
    }

    /** It is valid from a day ago, for the clocks that lag. */
    static Credential authority(String cluster, Instant now, int days) throws IOException, GeneralSecurityException {
        KeyPair keys = newKeys();
        X500Principal name = new CertificateSubject("authority-" + randomHex(4), cluster).principal();
        var draft = new JcaX509v3CertificateBuilder(
                name,
                newSerial(),
                Date.from(now.minus(Duration.ofDays(1))),
                Date.from(now.plus(Duration.ofDays(days))),
                name,
                keys.getPublic());
        draft.addExtension(Extension.basicConstraints, true, new BasicConstraints(0));
        draft.addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
        return sign(draft, keys, keys.getPrivate());
    }

    /** It is valid for as long as its authority. */
    static Credential member(CertificateRequest member, Credential authority)
            throws IOException, GeneralSecurityException {
        KeyPair keys = newKeys();
        X509Certificate issuer = authority.certificate();
        X500Principal name =
                new CertificateSubject(member.name(), authority.subject().cluster()).principal();
        var draft = new JcaX509v3CertificateBuilder(
                issuer, newSerial(), issuer.getNotBefore(), issuer.getNotAfter(), name, keys.getPublic());
        draft.addExtension(
                Extension.authorityKeyIdentifier,
                false,
                new JcaX509ExtensionUtils().createAuthorityKeyIdentifier(issuer.getPublicKey()));
        draft.addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature));
        draft.addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(new KeyPurposeId[] {
            KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth
        }));
        GeneralName[] hosts = member.hosts().stream()
                .map(host ->
                        new GeneralName(IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host))
                .toArray(GeneralName[]::new);
        if (hosts.length > 0) {
            draft.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(hosts));
        }
        return sign(draft, keys, authority.key());
    }

    private static Credential sign(X509v3CertificateBuilder draft, KeyPair keys, PrivateKey signer)
            throws IOException, GeneralSecurityException {
        draft.addExtension(
                Extension.subjectKeyIdentifier,
                false,
                new JcaX509ExtensionUtils().createSubjectKeyIdentifier(keys.getPublic()));
        try {
            var signed = draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(signer));
            return new Credential(keys.getPrivate(), new JcaX509CertificateConverter().getCertificate(signed));
        } catch (OperatorCreationException e) {
            throw new GeneralSecurityException(e.getMessage(), e);
        }
    }

    private static KeyPair newKeys() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(new ECGenParameterSpec("secp256r1"), RANDOM);
        return generator.generateKeyPair();
    }

    private static BigInteger newSerial() {
        return new BigInteger(SERIAL_BITS, RANDOM).setBit(0);
    }
}
