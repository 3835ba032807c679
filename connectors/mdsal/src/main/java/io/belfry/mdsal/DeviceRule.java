package io.belfry.mdsal;

import io.belfry.api.Guarantee;
import io.belfry.api.Priority;
import java.util.Set;

/**
 * Which notifications of mounted devices become events.
 *
 * @param devices node ids, or prefixes that end in {@code *}
 * @param types none for all that a device has
 * @param stream the stream to subscribe to, {@link #NO_STREAM}, or empty for the default one where that is safe
 */
record DeviceRule(
        String name,
        Set<String> devices,
        Set<TypeName> types,
        String stream,
        Priority priority,
        Guarantee guarantee,
        OmittedFields omitted) {
    static final String TYPE_PREFIX = "mdsal.device.";
    static final String NO_STREAM = "none";

    boolean covers(String device) {
        return devices.contains(device)
                || devices.stream()
                        .anyMatch(
                                each -> each.endsWith("*") && device.startsWith(each.substring(0, each.length() - 1)));
    }

    boolean covers(TypeName type) {
        return types.isEmpty() || types.contains(type) || types.contains(type.wholeModule());
    }
}
