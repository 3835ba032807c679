package io.belfry.mdsal;

import com.google.common.collect.Multimap;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Optional;
import org.opendaylight.mdsal.dom.api.DOMNotificationService;
import org.opendaylight.yangtools.yang.model.api.stmt.SchemaNodeIdentifier.Absolute;

/**
 * How many listeners MD-SAL has for a type. Its API tells only whether there is any, and the bridge is one itself, so
 * this reads the router's immutable table by reflection. It changes nothing there. Safe for any thread.
 */
final class ListenerDemand {
    private final Object router;
    private final Method table;

    private ListenerDemand(Object router, Method table) {
        this.router = router;
        this.table = table;
    }

    /** Returns empty if the service is not built like MD-SAL's own, so that its table cannot be read. */
    static Optional<ListenerDemand> of(DOMNotificationService service) {
        try {
            Field field = service.getClass().getDeclaredField("router");
            Method table = field.getType().getDeclaredMethod("listeners");
            field.setAccessible(true);
            table.setAccessible(true);
            Object router = field.get(service);
            return table.invoke(router) instanceof Multimap<?, ?>
                    ? Optional.of(new ListenerDemand(router, table))
                    : Optional.empty();
        } catch (ReflectiveOperationException | RuntimeException e) {
            return Optional.empty();
        }
    }

    int listeners(Absolute type) {
        try {
            Collection<?> listeners =
                    ((Multimap<?, ?>) table.invoke(router)).asMap().get(type);
            return listeners == null ? 0 : listeners.size();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("MD-SAL's listeners cannot be counted.", e);
        }
    }
}
