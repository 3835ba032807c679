package io.belfry.log.ratis;

import java.util.Objects;
import org.apache.ratis.conf.RaftProperties;
import org.jspecify.annotations.Nullable;

/**
 * A server's settings, with some that differ for the group that is being loaded. Ratis has no settings for one group,
 * and other groups read the same names whenever they elect a leader. So these hold only for the thread that loads.
 */
final class GroupProperties extends RaftProperties {
    private volatile RaftProperties ofGroup = new RaftProperties();
    private volatile @Nullable Thread loader;

    /** Gives the settings of the next group, to be filled in. */
    RaftProperties forNextGroup() {
        ofGroup = new RaftProperties();
        return ofGroup;
    }

    /** Ratis is about to open a group's log on this thread, which does nothing else. */
    void loadOnThisThread() {
        loader = Thread.currentThread();
    }

    @Override
    public @Nullable String getRaw(String name) {
        String own = Objects.equals(loader, Thread.currentThread()) ? ofGroup.getRaw(name) : null;
        return own == null ? super.getRaw(name) : own;
    }
}
