package io.belfry.impl.keys;

import io.belfry.api.keys.RotationStep;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import javax.crypto.SecretKey;

/**
 * The keys that sign members' certificates, and the state of their rotation. The first of each list is in use. A second certificate and
 * secret are the upcoming ones if there is a second private key, and otherwise the previous ones.
 */
record CertificateAuthority(KeyFile blocks) {
    static CertificateAuthority found(String cluster, Instant now, int days)
            throws IOException, GeneralSecurityException {
        Credential made = Certificates.authority(cluster, now, days);
        SecretKey secret = KeyFile.secret(Certificates.random(KeyFile.SECRET_BYTES));
        return new CertificateAuthority(new KeyFile(List.of(made.key()), List.of(made.certificate()), List.of(secret)));
    }

    static CertificateAuthority of(KeyFile blocks) throws IOException {
        int keys = blocks.privateKeys().size();
        int certificates = blocks.certificates().size();
        if (keys < 1
                || keys > certificates
                || certificates > 2
                || blocks.secrets().size() != certificates
                || !new CertificateAuthority(blocks).signer().isPair()) {
            throw new IOException("it is not as belfry:keys-create writes it");
        }
        return new CertificateAuthority(blocks);
    }

    Credential signer() {
        return new Credential(blocks.privateKeys().get(0), blocks.certificates().get(0));
    }

    /** The rotation step that was done last, which is DROP when no rotation is under way. */
    RotationStep lastStep() {
        if (blocks.certificates().size() == 1) {
            return RotationStep.DROP;
        }
        return blocks.privateKeys().size() == 2 ? RotationStep.TRUST : RotationStep.SWITCH;
    }

    RotationStep nextStep() {
        return switch (lastStep()) {
            case DROP -> RotationStep.TRUST;
            case TRUST -> RotationStep.SWITCH;
            case SWITCH -> RotationStep.DROP;
        };
    }

    CertificateAuthority advance(Instant now, int days) throws IOException, GeneralSecurityException {
        List<PrivateKey> keys = blocks.privateKeys();
        List<X509Certificate> certificates = blocks.certificates();
        List<SecretKey> secrets = blocks.secrets();
        return new CertificateAuthority(
                switch (nextStep()) {
                    case TRUST -> {
                        KeyFile next = found(signer().subject().cluster(), now, days).blocks;
                        yield new KeyFile(
                                both(keys, next.privateKeys()),
                                both(certificates, next.certificates()),
                                both(secrets, next.secrets()));
                    }
                    case SWITCH ->
                        new KeyFile(
                                List.of(keys.get(1)),
                                List.of(certificates.get(1), certificates.get(0)),
                                List.of(secrets.get(1), secrets.get(0)));
                    case DROP -> new KeyFile(keys, certificates.subList(0, 1), secrets.subList(0, 1));
                });
    }

    KeyFile fileFor(Credential member) {
        return new KeyFile(
                List.of(member.key()), both(List.of(member.certificate()), blocks.certificates()), blocks.secrets());
    }

    KeyFile publicPart() {
        return new KeyFile(List.of(), blocks.certificates(), List.of());
    }

    private static <T> List<T> both(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
