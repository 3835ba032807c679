package io.belfry.impl.keys;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;

/** A certificate with its private key. */
record Credential(PrivateKey key, X509Certificate certificate) {
    CertificateSubject subject() {
        return CertificateSubject.of(certificate.getSubjectX500Principal());
    }

    boolean isSignedBy(X509Certificate authority) {
        try {
            certificate.verify(authority.getPublicKey());
            return true;
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    boolean isPair() {
        try {
            Signature signature = Signature.getInstance("SHA256withECDSA");
            signature.initSign(key);
            byte[] signed = signature.sign();
            signature.initVerify(certificate.getPublicKey());
            return signature.verify(signed);
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    KeyStore store(String type, String alias, char[] password) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(type);
        store.load(null, null);
        store.setKeyEntry(alias, key, password, new Certificate[] {certificate});
        return store;
    }

    byte[] pkcs12(String alias, String password) throws IOException, GeneralSecurityException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        store("PKCS12", alias, password.toCharArray()).store(bytes, password.toCharArray());
        return bytes.toByteArray();
    }

    @Override
    public String toString() {
        return subject().toString();
    }
}
