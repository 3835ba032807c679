package io.belfry.tree.state;

import io.belfry.shard.internal.Machine;
import io.belfry.shard.internal.MachineFiles;
import io.belfry.shard.internal.Stamp;
import io.belfry.tree.internal.Annex;
import java.io.DataInput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The trees and their annex, as one machine. While the annex is empty, the formats are those of the trees alone. */
public record Machines(TreeMachine trees, Annex.@Nullable State annex) implements Machine {
    private static final int WITH_ANNEX = 2;

    @Override
    public byte[] apply(byte[] command) throws IOException {
        if (command.length > 0 && command[0] >= Annex.FIRST_TAG) {
            return requireAnnex().apply(command);
        }
        if (annex == null) {
            return trees.apply(command);
        }
        long before = trees.revision();
        byte[] result = trees.apply(command, change -> annex.follow(change.forAnnex(trees.level())));
        return trees.revision() != before && annex.isFollowing(trees.revision()) ? Result.unfinished(result) : result;
    }

    @Override
    public boolean canCapture() {
        return annex == null || annex.canCapture();
    }

    @Override
    public boolean needsTime(byte[] command) {
        return annex != null && annex.needsTime(command);
    }

    @Override
    public void advance(Stamp stamp) {
        if (annex != null) {
            annex.advance(stamp);
        }
    }

    @Override
    public MachineFiles files() {
        return annex == null ? MachineFiles.NONE : annex.files();
    }

    @Override
    public Image capture() {
        Image ofTrees = trees.capture();
        if (annex == null || annex.isEmpty()) {
            return ofTrees;
        }
        Image ofAnnex = annex.capture();
        return out -> {
            out.writeByte(WITH_ANNEX);
            ofTrees.write(out);
            ofAnnex.write(out);
        };
    }

    @Override
    public void restore(DataInput in) throws IOException {
        int version = in.readByte();
        if (version == WITH_ANNEX) {
            Annex.State second = requireAnnex();
            trees.restore(in);
            second.restore(in);
        } else {
            trees.restore(version, in);
            if (annex != null) {
                annex.reset();
            }
        }
    }

    @Override
    public void reset() {
        trees.reset();
        if (annex != null) {
            annex.reset();
        }
    }

    @Override
    public long revision() {
        return trees.revision();
    }

    private Annex.State requireAnnex() throws IOException {
        if (annex == null) {
            throw Machine.refusal("The shard holds topics, and the bundle io.belfry.queue is not running. Start it, or"
                    + " install the feature belfry-queue.");
        }
        return annex;
    }
}
