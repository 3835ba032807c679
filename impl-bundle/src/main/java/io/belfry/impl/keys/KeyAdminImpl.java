package io.belfry.impl.keys;

import io.belfry.api.keys.KeyAdmin;
import io.belfry.api.keys.KeysView;
import io.belfry.api.keys.RotationStep;
import io.belfry.runtime.internal.Platform;
import io.belfry.spi.MemberAddress;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Serves operators' tools, one writer at a time, with this member's settings and clock. */
public final class KeyAdminImpl implements KeyAdmin {
    private final Keyring keyring;
    private final Platform platform;

    public KeyAdminImpl(Keyring keyring, Platform platform) {
        this.keyring = keyring;
        this.platform = platform;
    }

    @Override
    public Optional<KeysView> inUse() {
        return keyring.view();
    }

    @Override
    public String clusterName() {
        return keyring.settings().clusterName();
    }

    @Override
    public synchronized List<Path> create(Path folder, String clusterName, List<String> members, int days)
            throws IOException {
        CertificateIssuer smith = at(folder);
        List<String> names = members.isEmpty()
                ? smith.listed().stream().map(MemberAddress::name).toList()
                : members;
        return smith.create(clusterName, names, days);
    }

    @Override
    public synchronized List<Path> add(Path folder, List<String> members) throws IOException {
        return at(folder).add(members);
    }

    @Override
    public synchronized List<Path> rotate(Path folder, RotationStep step, int days) throws IOException {
        return at(folder).rotate(step, days);
    }

    private CertificateIssuer at(Path folder) {
        return new CertificateIssuer(
                folder.toAbsolutePath(),
                Instant.ofEpochMilli(platform.currentTimeMillis()),
                keyring.settings().members());
    }
}
