package io.belfry.impl.keys;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The operator's folder of a cluster's keys. Only its owner can read what is written here, and no file is ever half written. */
record KeyFolder(Path path) {
    private static final String AUTHORITY = "authority.pem";
    private static final String TRUST = "trust.pem";
    private static final String HTTPS_STORE = "https.p12";
    private static final String HTTPS_PASSWORD = "https.password";

    boolean isVacant() throws IOException {
        if (!Files.isDirectory(path)) {
            return !Files.exists(path, LinkOption.NOFOLLOW_LINKS);
        }
        try (Stream<Path> files = Files.list(path)) {
            return files.findAny().isEmpty();
        }
    }

    Path folderOf(String member) {
        return path.resolve("members").resolve(member);
    }

    CertificateAuthority authority() throws IOException {
        Path file = path.resolve(AUTHORITY);
        try {
            return CertificateAuthority.of(KeyFile.parse(KeyFile.textOf(file)));
        } catch (IOException e) {
            throw new IOException(
                    "Cannot use " + file + ": " + e.getMessage() + ". Name the folder that belfry:keys-create made.",
                    e);
        }
    }

    List<Credential> members() throws IOException {
        List<Credential> members = new ArrayList<>();
        try (Stream<Path> folders = Files.list(path.resolve("members"))) {
            for (Path folder : folders.filter(Files::isDirectory).sorted().toList()) {
                Path file = folder.resolve(MemberKeys.FILE);
                try {
                    Credential member = MemberKeys.credentialIn(KeyFile.parse(KeyFile.textOf(file)));
                    // A folder that was renamed to take its member out must not bring that member back.
                    if (!folder.equals(folderOf(member.subject().name()))) {
                        throw new IOException(
                                "it is for the member " + member.subject().name());
                    }
                    members.add(member);
                } catch (IOException e) {
                    throw new IOException(
                            "Cannot use " + file + ": " + e.getMessage() + ". Restore it, or delete its folder.", e);
                }
            }
        }
        return members;
    }

    void write(CertificateAuthority authority) throws IOException, GeneralSecurityException {
        replace(path.resolve(AUTHORITY), authority.blocks().encode());
        replace(path.resolve(TRUST), authority.publicPart().encode());
    }

    /** Writes a member's files. The password survives rotations, so that the HTTP service's settings need not change. */
    Path write(Credential member, CertificateAuthority authority) throws IOException, GeneralSecurityException {
        Path folder = folderOf(member.subject().name());
        Path password = folder.resolve(HTTPS_PASSWORD);
        if (!Files.exists(password)) {
            replace(password, Certificates.randomHex(16).getBytes(US_ASCII));
        }
        replace(
                folder.resolve(HTTPS_STORE),
                member.pkcs12("member", Files.readString(password).strip()));
        replace(folder.resolve(MemberKeys.FILE), authority.fileFor(member).encode());
        return folder;
    }

    private void replace(Path file, byte[] bytes) throws IOException {
        Path draft;
        try {
            Path folder = Files.createDirectories(file.getParent(), mode("rwx------"));
            draft = Files.createTempFile(folder, ".", ".new", mode("rw-------"));
        } catch (UnsupportedOperationException e) {
            throw new IOException(
                    path + " is on a file system without POSIX permissions. Make the keys on another.", e);
        }
        try {
            Files.write(draft, bytes, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static FileAttribute<?> mode(String permissions) {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions));
    }
}
