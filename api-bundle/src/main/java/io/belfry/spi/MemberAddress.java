package io.belfry.spi;

import org.osgi.annotation.versioning.ProviderType;

/** Where a member listens. Immutable. */
@ProviderType
public interface MemberAddress {
    /** Its name: 1 to 64 letters, digits, {@code -}, {@code _} and {@code .}, starting with a letter or digit. */
    String name();

    /** A host name or an IP address; IPv6 comes without brackets. */
    String host();

    /** Its base port. Each provider listens at a documented offset from it. */
    int port();
}
