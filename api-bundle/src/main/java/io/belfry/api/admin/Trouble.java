package io.belfry.api.admin;

import org.osgi.annotation.versioning.ProviderType;

/** One thing that needs an operator. Immutable. */
@ProviderType
public interface Trouble {
    /** What is wrong. A kind that tends to cause another comes before it. Later releases may add more. */
    enum Kind {
        /** This member's broker is not running, or has a {@linkplain BrokerView#problems problem}. */
        BROKER,
        /** Another part on this member has a {@linkplain ProblemSource problem}, such as a refused settings file. */
        PART,
        /** A member cannot be reached. */
        UNREACHABLE,
        /** A member counts as reachable, but did not answer in time. */
        SILENT,
        /** A shard has no leader that this member knows. */
        NO_LEADER,
        /** This member's replica is not running, is catching up, or has a {@linkplain ShardView#problems problem}. */
        SHARD,
        /** A sharing group is {@linkplain AbsentGroup short of an instance}, or this member cannot know all who listen. */
        ABSENT,
        /** A {@linkplain OwnersView handover} takes long, or an exclusive group has long had no active instance. */
        HANDOVER,
        /** This member's memory budget {@linkplain MemoryView#isShort is short}. */
        MEMORY,
        /** A listener is {@linkplain Account#blockedFor blocked}. */
        BLOCKED,
        /** A subscription is marked {@linkplain Account#isSlow slow}, though its listener goes on. */
        SLOW,

        /** A topic has a problem, or the topics cannot be read. */
        TOPIC,
        /** A topic's endpoint does not take what is pushed. */
        PUSH
    }

    /** What is wrong. */
    Kind kind();

    /** The name of the member, shard, group or topic that is in trouble. */
    String subject();

    /** The member that the subject is on. For a shard or a topic, it is the one that saw the trouble. */
    String member();

    /** The trouble in a sentence or two, which name the subject. */
    String cause();

    /** Where to look next, in a sentence; empty if the cause says that. */
    String advice();
}
