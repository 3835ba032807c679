package io.belfry.api.admin;

import java.util.List;
import java.util.concurrent.CompletionStage;
import org.osgi.annotation.versioning.ProviderType;

/** The judgement behind {@code belfry:health}, as an OSGi service. It is safe for any thread. */
@ProviderType
public interface HealthService {
    /**
     * Looks at the cluster from this member, which takes up to two seconds.
     *
     * @return what is wrong now, in the order of the kinds; nothing while all is well
     */
    CompletionStage<List<Trouble>> troubles();
}
