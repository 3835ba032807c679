package io.belfry.topic.state;

import static io.belfry.model.internal.StoredForm.INT;
import static io.belfry.model.internal.StoredForm.LONG;
import static io.belfry.model.internal.StoredForm.TEXT;

import io.belfry.api.queue.QueueException;
import io.belfry.log.internal.StateMachine;
import io.belfry.model.internal.TaggedForms;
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
            .add(83, ConsumerCommands.Define.class, TEXT, TEXT, LONG, EntryMark.FORM, TopicSettings.ATTRIBUTES)
            .add(84, ConsumerCommands.Seek.class, TEXT, EntryMark.FORM)
            .add(85, ConsumerCommands.Delete.class, TEXT)
            .add(86, DefinitionCommands.Rebind.class, TEXT, Binding.FORM.list());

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
