package io.belfry.api.keys;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** The keys that a member runs with, without their secrets. Immutable. */
@ProviderType
public interface KeysView {
    /** The file that they were read from. */
    Path file();

    /** When the member's certificate ends. */
    Instant ends();

    /** The name of the authority that signed it. */
    String signer();

    /** The names of the authorities whose members it lets in: two during a rotation, else one. */
    List<String> trusted();
}
