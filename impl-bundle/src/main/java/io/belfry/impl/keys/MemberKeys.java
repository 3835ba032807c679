package io.belfry.impl.keys;

import io.belfry.api.keys.KeysView;
import io.belfry.spi.ClusterKeys;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javax.crypto.SecretKey;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509ExtendedTrustManager;

/** One reading of a member's file: its own key and certificate, then the authorities, then a secret for each. Immutable. */
public final class MemberKeys implements ClusterKeys {
    static final String FILE = "member.pem";

    private record View(Path file, Instant ends, String signer, List<String> trusted) implements KeysView {}

    private final Path file;
    private final String text;
    private final Credential own;
    private final List<X509Certificate> authorities;
    private final List<SecretKey> secrets;
    private final X509ExtendedKeyManager keyManager;
    private final X509ExtendedTrustManager trustManager;
    private final SSLContext context;

    /** Throws an exception whose message is a clause about the file. */
    MemberKeys(Path file, String text, Consumer<PeerTrustManager.Refusal> refusals) throws IOException {
        KeyFile blocks = KeyFile.parse(text);
        this.file = file;
        this.text = text;
        own = credentialIn(blocks);
        authorities = blocks.certificates().subList(1, blocks.certificates().size());
        secrets = blocks.secrets();
        try {
            char[] none = {};
            KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            // It stays in memory, where PKCS12 would only add the time to stretch a password.
            factory.init(own.store("JKS", "member", none), none);
            keyManager = (X509ExtendedKeyManager) factory.getKeyManagers()[0];
            trustManager = new PeerTrustManager(authorities, refusals);
            context = SSLContext.getInstance("TLSv1.3");
            context.init(new KeyManager[] {keyManager}, new TrustManager[] {trustManager}, null);
        } catch (GeneralSecurityException e) {
            throw new IOException("this JVM cannot use it for TLS (" + e.getMessage() + ")", e);
        }
    }

    static Credential credentialIn(KeyFile blocks) throws IOException {
        List<X509Certificate> certificates = blocks.certificates();
        if (blocks.privateKeys().size() != 1
                || blocks.secrets().isEmpty()
                || certificates.size() != blocks.secrets().size() + 1) {
            throw new IOException("it is not a whole " + FILE + " as belfry:keys-create writes it");
        }
        Credential own = new Credential(blocks.privateKeys().get(0), certificates.get(0));
        if (!own.isPair()) {
            throw new IOException("its private key does not belong to its certificate");
        }
        if (certificates.stream().skip(1).noneMatch(own::isSignedBy)) {
            throw new IOException("none of its authorities signed its certificate");
        }
        return own;
    }

    @Override
    public X509ExtendedKeyManager keyManager() {
        return keyManager;
    }

    @Override
    public X509ExtendedTrustManager trustManager() {
        return trustManager;
    }

    @Override
    public SSLContext tlsContext() {
        return context;
    }

    /** The first seals frames, and any may open one. */
    public List<SecretKey> secrets() {
        return secrets;
    }

    boolean isReadingOf(Path otherFile, String otherText) {
        return file.equals(otherFile) && text.equals(otherText);
    }

    /** Why this member cannot use them now, as a clause. */
    Optional<String> whyUnfit(CertificateSubject member, Instant now) {
        CertificateSubject subject = own.subject();
        Instant begins = own.certificate().getNotBefore().toInstant();
        if (!subject.cluster().equals(member.cluster())) {
            return Optional.of("it is for the cluster " + subject.cluster() + ", and this is " + member.cluster());
        }
        if (!subject.name().equals(member.name())) {
            return Optional.of("it is for the member " + subject.name() + ", and this is " + member.name());
        }
        if (now.isAfter(ends())) {
            return Optional.of("its certificate ended at " + ends());
        }
        return now.isBefore(begins)
                ? Optional.of("its certificate begins at " + begins + ", so this machine's clock may be wrong")
                : Optional.empty();
    }

    Instant ends() {
        return own.certificate().getNotAfter().toInstant();
    }

    KeysView view() {
        return new View(
                file,
                ends(),
                CertificateSubject.of(own.certificate().getIssuerX500Principal())
                        .name(),
                authorities.stream()
                        .map(each -> CertificateSubject.of(each.getSubjectX500Principal())
                                .name())
                        .toList());
    }
}
