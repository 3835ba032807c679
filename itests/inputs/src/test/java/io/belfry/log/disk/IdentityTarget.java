package io.belfry.log.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.belfry.inputs.FuzzTarget;
import io.belfry.inputs.Texts;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.apache.ratis.protocol.RaftGroupId;

/** The file that says whose data a folder holds. */
public final class IdentityTarget implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        return Texts.seeds(
                new ReplicaIdentity(new UUID(1, 2), "belfry", "node-1", List.of("node-1", "node-2")).text(),
                new ReplicaIdentity(new UUID(3, 4), "east", "a.b", List.of()).text());
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        ReplicaIdentity identity;
        try {
            identity = ReplicaIdentity.parse(new String(input, UTF_8));
        } catch (IllegalArgumentException e) {
            return false;
        }
        // Other names are no member's, and so are never written.
        if ((identity.clusterName() + identity.member() + String.join("", identity.founders())).matches("[\\w.-]*")) {
            assertEquals(identity, ReplicaIdentity.parse(identity.text()));
        }
        assertEquals(identity.cluster(), RaftGroupId.valueOf(identity.cluster()).getUuid());
        return true;
    }
}
