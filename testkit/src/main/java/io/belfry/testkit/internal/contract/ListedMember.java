package io.belfry.testkit.internal.contract;

import io.belfry.spi.MemberAddress;

/** An entry of a list of members, with any host and port. */
public record ListedMember(String name, String host, int port) implements MemberAddress {}
