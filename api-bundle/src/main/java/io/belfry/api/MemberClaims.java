package io.belfry.api;

import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Keys that this member holds, such as the devices that are connected to it. Its subscriptions claim them without code of
 * their own. Closing it releases them. Safe for any thread.
 *
 * @see NotificationProviderService#memberClaims
 */
@ProviderType
public interface MemberClaims extends Registration {
    /**
     * Claims the keys that are new, and releases those that are no longer among them. A key that has been outbid is claimed
     * again once nobody else has it.
     *
     * @param keys each as for {@link ListenerRegistration#claim(String)}
     * @throws IllegalArgumentException if a key is empty or too long, and then nothing changes
     */
    void set(Set<String> keys);
}
