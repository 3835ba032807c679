package io.belfry.api.admin;

import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A part that carries events between Belfry and another system. Register it as an OSGi service, under {@link ProblemSource}
 * too. A member is not ready while an installed bundle declares this service, as a component's does, and has not registered it.
 * Its methods are called on any thread, and must not block.
 */
@ConsumerType
public interface Connector extends ProblemSource {
    /** Whether it has started to carry what its settings ask for. */
    boolean isReady();

    /** How many events it has counted since it started, by their type and then by outcome, such as {@code sent}. */
    Map<String, Map<String, Long>> counters();
}
