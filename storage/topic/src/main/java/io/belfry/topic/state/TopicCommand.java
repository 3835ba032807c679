package io.belfry.topic.state;

import static io.belfry.model.internal.StoredForm.FLAG;
import static io.belfry.model.internal.StoredForm.INT;
import static io.belfry.model.internal.StoredForm.LONG;
import static io.belfry.model.internal.StoredForm.TEXT;

import io.belfry.api.queue.QueueException;
import io.belfry.log.internal.StateMachine;
import io.belfry.model.internal.TaggedForms;
import io.belfry.topic.catalogue.PlacementWish;
import io.belfry.topic.catalogue.StorageMembers;
import java.io.DataOutput;
import java.io.IOException;

/** What the topics put into the log. Each starts with its tag, and a changed form gets a new tag. */
public interface TopicCommand extends StateMachine.Image {
    /** The tags below it are the trees'. */
    int FIRST_TAG = 64;

    TaggedForms<TopicCommand> FORMS = new TaggedForms<TopicCommand>()
            .add(FIRST_TAG, DefinitionCommands.Tick.class)
            .add(65, DefinitionCommands.Define.class, TEXT, LONG, LONG, LONG, TopicsState.BYTES, TopicSettings.FORM)
            .add(66, DefinitionCommands.Delete.class, TEXT)
            .add(67, DefinitionCommands.Bind.class, TEXT, Binding.FORM)
            .add(68, DefinitionCommands.Unbind.class, TEXT, TEXT)
            .addDirect(69, Push.class, PushForm.FORM)
            .add(70, Receive.class, TEXT, INT, EntryMark.FORM, LONG)
            .add(71, EntryCommands.Trim.class, TEXT, EntryCommands.Span.FORM.list())
            .add(72, EntryCommands.Extend.class, TEXT, EntryMark.FORM, LONG)
            .add(73, EntryCommands.Purge.class, TEXT)
            .add(74, PusherCommands.Settle.class, TEXT, LONG, LONG, Total.FORM)
            .add(75, PusherCommands.Report.class, TEXT, LONG, TEXT, TEXT)
            .add(80, PusherCommands.SettleEach.class, TEXT, LONG, LONG.list(), Total.FORM)
            .add(81, EntryCommands.Return.class, TEXT, EntryMark.FORM)
            .addOld(PushForm.KEYED_TAG, PushForm.FORM.decoder())
            .add(83, ConsumerCommands.Define.class, TEXT, TEXT, LONG, EntryMark.PLACES, TopicSettings.ATTRIBUTES)
            .add(84, ConsumerCommands.Seek.class, TEXT, EntryMark.PLACES)
            .add(85, ConsumerCommands.Delete.class, TEXT)
            .add(86, DefinitionCommands.Rebind.class, TEXT, Binding.FORM.list())
            .add(
                    87,
                    DefinitionCommands.Create.class,
                    TEXT,
                    LONG,
                    TopicsState.BYTES,
                    TopicSettings.FORM,
                    PlacementWish.FORM,
                    StorageMembers.FORM)
            .add(88, CatalogueCommands.Plan.class, StorageMembers.FORM)
            .add(89, CatalogueCommands.CreateShard.class, TEXT, TEXT.list(), StorageMembers.FORM)
            .add(90, CatalogueCommands.DeleteShard.class, TEXT)
            .add(91, CatalogueCommands.MoveReplica.class, TEXT, TEXT, TEXT, StorageMembers.FORM)
            .add(92, CatalogueCommands.Drain.class, TEXT, FLAG, StorageMembers.FORM)
            .add(93, CatalogueCommands.Enlist.class, TEXT, StorageMembers.FORM)
            .add(94, CatalogueCommands.SettleVoters.class, TEXT, LONG, TEXT.list())
            .add(
                    95,
                    SyncCommands.Sync.class,
                    LONG,
                    LONG,
                    LONG,
                    FLAG,
                    LONG.list(),
                    TEXT.list(),
                    TopicDefinition.FORM.list())
            .add(96, SyncCommands.Synced.class, TEXT, LONG, LONG, LONG, LONG, FLAG)
            .add(97, SyncCommands.Resync.class, TEXT, LONG, LONG)
            .add(
                    98,
                    RelayCommands.Deliver.class,
                    TEXT,
                    TEXT,
                    RelayCommands.Sequence.FORM,
                    LONG,
                    LONG,
                    RelayCommands.ENTRY.list())
            .add(99, RelayCommands.Delivered.class, TEXT, LONG, LONG)
            .add(100, CatalogueCommands.Resize.class, TEXT, TEXT, FLAG, StorageMembers.FORM);

    @Override
    default void write(DataOutput out) throws IOException {
        FORMS.write(out, this);
    }

    /**
     * Has the same effect and result on every replica.
     *
     * @throws QueueException to refuse what is left of it
     */
    long[] apply(TopicsState state) throws IOException;

    /** Whether it can change a state that has no topic. */
    default boolean mayBeFirst() {
        return false;
    }

    default byte[] encode() {
        return toBytes();
    }
}
