package io.belfry.provider.akka;

import akka.event.Logging;
import akka.event.slf4j.Slf4jLogger;
import scala.PartialFunction;
import scala.runtime.BoxedUnit;

/** Passes Akka's log on to SLF4J, except for harmless errors. Akka instantiates it by its class name. */
public final class EngineLog extends Slf4jLogger {
    @Override
    public void aroundReceive(PartialFunction<Object, BoxedUnit> receive, Object event) {
        if (!isHarmless(event)) {
            super.aroundReceive(receive, event);
        }
    }

    /**
     * Artery forgets an address that has not answered for seconds. A greeting that meets that moment is lost, as it would
     * have been anyway, and the next starts afresh.
     */
    static boolean isHarmless(Object event) {
        return event instanceof Logging.Error error
                && error.cause() instanceof UnsupportedOperationException cause
                && "The Queue is removed".equals(cause.getMessage());
    }
}
