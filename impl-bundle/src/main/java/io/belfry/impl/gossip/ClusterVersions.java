package io.belfry.impl.gossip;

import io.belfry.dispatcher.internal.link.MemberLink;
import java.util.List;
import java.util.Map;

/**
 * How far the registry knows this member and those that it reaches, at one moment.
 *
 * @param buckets by member, this one included
 * @param peers the links to those of them whose release takes part in handovers, or has not shown yet that it does not
 */
public record ClusterVersions(Map<String, BucketVersion> buckets, List<MemberLink> peers) {}
