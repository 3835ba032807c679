package io.belfry.node.osgi;

import java.io.IOException;
import java.util.Collections;
import java.util.Dictionary;
import java.util.Objects;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns off Ratis's own log, which has a stack trace for each call to an absent member, unless it has been given a level.
 * The feature cannot do this: Karaf appends to the logging file while File Install rewrites it, which can empty it.
 */
final class QuietRatis {
    private static final Logger LOG = LoggerFactory.getLogger(QuietRatis.class);
    private static final String RATIS = "org.apache.ratis";
    private static final String UNSET =
            "(&(service.pid=org.ops4j.pax.logging)(log4j2.rootLogger.level=*)(!(log4j2.logger.ratis.level=*)))";

    private QuietRatis() {}

    static void apply(ConfigurationAdmin admin) {
        try {
            for (Configuration logging :
                    Objects.requireNonNullElse(admin.listConfigurations(UNSET), new Configuration[0])) {
                Dictionary<String, Object> settings = logging.getProperties();
                if (Collections.list(settings.elements()).stream().noneMatch(RATIS::equals)) {
                    settings.put("log4j2.logger.ratis.name", RATIS);
                    settings.put("log4j2.logger.ratis.level", "OFF");
                    logging.update(settings);
                }
            }
        } catch (IOException | InvalidSyntaxException | IllegalStateException e) {
            LOG.warn("Ratis's log was not turned off. To do that: log:set OFF {}", RATIS, e);
        }
    }
}
