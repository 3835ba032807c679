package io.belfry.api.admin;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A part that has its own word in {@link HealthService health}, such as a connector whose settings were refused.
 * Register it as an OSGi service.
 */
@ConsumerType
@FunctionalInterface
public interface ProblemSource {
    /** What needs an operator now, one sentence each. Any viewer can read them. It is called on any thread, and must not block. */
    List<String> problems();
}
