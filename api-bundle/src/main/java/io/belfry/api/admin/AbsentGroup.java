package io.belfry.api.admin;

import java.time.Duration;
import org.osgi.annotation.versioning.ProviderType;

/** A sharing group that has no reachable instance, so that at-least-once events wait for it or fail. Immutable. */
@ProviderType
public interface AbsentGroup {
    /** Its name. */
    String group();

    /** The type that it subscribes to. */
    String type();

    /** The member that had an instance last. */
    String member();

    /** Whether that instance has closed. If not, its member is unreachable. */
    boolean isClosed();

    /** How long that has been so. */
    Duration absentFor();
}
