package io.belfry.dispatcher.internal.link;

/**
 * Who this member is.
 *
 * @param incarnation new at each start of the broker
 */
public record MemberIdentity(String cluster, String member, long incarnation) {}
