package io.belfry.impl.keys;

import static io.belfry.model.internal.SettingsReader.check;

import io.belfry.api.keys.RotationStep;
import io.belfry.impl.settings.Settings;
import io.belfry.model.internal.Words;
import io.belfry.spi.MemberAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Makes and rotates the keys in a folder, as of some moment. It writes only once every certificate has been made. */
public record CertificateIssuer(Path path, Instant now, List<MemberAddress> listed) {
    private static final int MAX_DAYS = 36_500;
    private static final int MAX_MEMBERS = 1000;

    public List<Path> create(String cluster, List<String> members, int days) throws IOException {
        check(
                Settings.CLUSTER_NAME.matcher(cluster).matches(),
                "\"" + cluster
                        + "\" is not a cluster's name: 1 to 64 letters, digits, - and _, starting with a letter or digit.");
        checkDays(days);
        List<CertificateRequest> applicants = applicants(members);
        KeyFolder folder = new KeyFolder(path);
        if (!folder.isVacant()) {
            throw new IOException(path + " is not an empty folder, and keys are never overwritten. Name a new one, or "
                    + "use belfry:keys-add or belfry:keys-rotate.");
        }
        try {
            CertificateAuthority authority = CertificateAuthority.found(cluster, now, days);
            List<Credential> made = sign(applicants, authority);
            folder.write(authority);
            return write(folder, made, authority);
        } catch (GeneralSecurityException e) {
            throw failure(e);
        }
    }

    public List<Path> add(List<String> members) throws IOException {
        List<CertificateRequest> applicants = applicants(members);
        KeyFolder folder = new KeyFolder(path);
        CertificateAuthority authority = folder.authority();
        for (CertificateRequest applicant : applicants) {
            Path own = folder.folderOf(applicant.name());
            if (Files.exists(own, LinkOption.NOFOLLOW_LINKS)) {
                throw new IOException(own + " exists, and keys are never overwritten. Delete it to get new ones.");
            }
        }
        Instant ends = authority.signer().certificate().getNotAfter().toInstant();
        if (now.isAfter(ends)) {
            throw new IOException("The keys in " + path + " ended at " + ends + ". Run belfry:keys-rotate first.");
        }
        try {
            return write(folder, sign(applicants, authority), authority);
        } catch (GeneralSecurityException e) {
            throw failure(e);
        }
    }

    public List<Path> rotate(RotationStep step, int days) throws IOException {
        checkDays(days);
        KeyFolder folder = new KeyFolder(path);
        CertificateAuthority before = folder.authority();
        check(
                step == before.nextStep() || step == before.lastStep(),
                "The next step for " + path + " is " + Words.of(before.nextStep())
                        + ". They go trust, switch, drop, and each must reach every node before the next.");
        List<Credential> members = folder.members();
        try {
            CertificateAuthority authority = step == before.lastStep() ? before : before.advance(now, days);
            List<Credential> renewed = new ArrayList<>();
            for (Credential member : members) {
                renewed.add(
                        member.isSignedBy(authority.signer().certificate())
                                ? member
                                : Certificates.member(CertificateRequest.renewing(member), authority.signer()));
            }
            folder.write(authority);
            return write(folder, renewed, authority);
        } catch (GeneralSecurityException e) {
            throw failure(e);
        }
    }

    private List<CertificateRequest> applicants(List<String> members) {
        check(
                !members.isEmpty(),
                "No member is named, and the setting members lists none. Name each, as in node-1=10.0.0.1.");
        check(members.size() <= MAX_MEMBERS, "A cluster has at most " + MAX_MEMBERS + " members.");
        List<CertificateRequest> applicants = members.stream()
                .map(text -> CertificateRequest.parse(text, listed))
                .toList();
        Set<String> names = new HashSet<>();
        applicants.forEach(each -> check(names.add(each.name()), "The member " + each.name() + " is named twice."));
        return applicants;
    }

    private static List<Credential> sign(List<CertificateRequest> applicants, CertificateAuthority authority)
            throws IOException, GeneralSecurityException {
        List<Credential> made = new ArrayList<>();
        for (CertificateRequest applicant : applicants) {
            made.add(Certificates.member(applicant, authority.signer()));
        }
        return made;
    }

    private static List<Path> write(KeyFolder folder, List<Credential> members, CertificateAuthority authority)
            throws IOException, GeneralSecurityException {
        List<Path> written = new ArrayList<>();
        for (Credential member : members) {
            written.add(folder.write(member, authority));
        }
        return List.copyOf(written);
    }

    private static void checkDays(int days) {
        check(days >= 1 && days <= MAX_DAYS, "Keys can last from 1 to " + MAX_DAYS + " days, not " + days + ".");
    }

    private static IOException failure(GeneralSecurityException cause) {
        return new IOException("This JVM cannot make the keys: " + cause.getMessage(), cause);
    }
}
