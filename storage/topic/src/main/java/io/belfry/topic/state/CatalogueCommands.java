package io.belfry.topic.state;

import io.belfry.topic.catalogue.ShardPlanner;
import io.belfry.topic.catalogue.StorageMembers;
import java.util.List;

/** The commands that make, move and end shards. They go into the default shard's log, and need level 2. */
public final class CatalogueCommands {
    private CatalogueCommands() {}

    /** A command that changes the catalogue alone, and answers nothing. */
    private interface Change extends TopicCommand {
        void change(TopicsState state);

        @Override
        default long[] apply(TopicsState state) {
            change(state);
            state.recatalogued();
            return TopicResult.NOTHING;
        }

        @Override
        default boolean mayBeFirst() {
            return true;
        }
    }

    /** As {@link ShardPlanner#plan}. */
    public record Plan(StorageMembers members) implements Change {
        @Override
        public void change(TopicsState state) {
            new ShardPlanner(state.catalogue(), members).plan();
        }
    }

    /** As {@link ShardPlanner#create}. */
    public record CreateShard(String shard, List<String> replicas, StorageMembers members) implements Change {
        @Override
        public void change(TopicsState state) {
            new ShardPlanner(state.catalogue(), members).create(shard, replicas);
        }
    }

    /** Answers whether the shard was there. Deleted topics no longer wait for it. */
    public record DeleteShard(String shard) implements TopicCommand {
        @Override
        public long[] apply(TopicsState state) {
            boolean was = state.catalogue().delete(shard);
            state.recatalogued();
            return TopicResult.of(was);
        }
    }

    /** As {@link ShardPlanner#move}. */
    public record MoveReplica(String shard, String from, String to, StorageMembers members) implements Change {
        @Override
        public void change(TopicsState state) {
            new ShardPlanner(state.catalogue(), members).move(shard, from, to);
        }
    }

    /** As {@link ShardPlanner#resize}. */
    public record Resize(String shard, String member, boolean holds, StorageMembers members) implements Change {
        @Override
        public void change(TopicsState state) {
            new ShardPlanner(state.catalogue(), members).resize(shard, member, holds);
        }
    }

    /** As {@link ShardPlanner#drain}. */
    public record Drain(String member, boolean mayShrink, StorageMembers members) implements Change {
        @Override
        public void change(TopicsState state) {
            new ShardPlanner(state.catalogue(), members).drain(member, mayShrink);
        }
    }

    /** As {@link ShardPlanner#enlist}. */
    public record Enlist(String member, StorageMembers members) implements Change {
        @Override
        public void change(TopicsState state) {
            new ShardPlanner(state.catalogue(), members).enlist(member);
        }
    }

    /** From a shard's leader: exactly these members vote. */
    public record SettleVoters(String shard, long id, List<String> voters) implements Change {
        @Override
        public void change(TopicsState state) {
            state.catalogue().settle(shard, id, voters);
        }
    }
}
