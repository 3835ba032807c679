package io.belfry.impl.keys;

/** What a member's traffic is protected by. */
public sealed interface Protection {
    /** No keys are set. */
    record Plain() implements Protection {}

    /** Equal to another only for the same reading of the file. */
    record Keyed(MemberKeys keys) implements Protection {}

    /** Keys are set and cannot be used, so nothing may be opened or sent. */
    record Broken(String why) implements Protection {}
}
