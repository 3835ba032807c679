package io.belfry.dispatcher.internal.link;

import io.belfry.api.Priority;
import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.MailboxArbiter;
import io.belfry.dispatcher.internal.wire.Ack;
import io.belfry.dispatcher.internal.wire.FrameHeader;
import io.belfry.dispatcher.internal.wire.FrameWriter;
import io.belfry.runtime.internal.Facilities;
import io.belfry.runtime.internal.FloodDetector;
import io.belfry.spi.ProxySession;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The outgoing half of a link. It fills frames from the two dispatchers while the window is open, with whatever is
 * waiting. Only under a flood does it wait a moment for more. It runs as the link's dispatcher task.
 */
final class LinkSender {
    /** Small enough that no engine's own queue overflows, and that events wait where HIGH can overtake them. */
    private static final int WINDOW_BYTES = 1 << 20;

    private static final int MAX_FRAME_BYTES = 64 << 10;
    private static final int ACK_STEP = WINDOW_BYTES / 8;
    private static final int FRAMES_PER_RUN = 16;
    private static final long LINGER_NANOS = TimeUnit.MICROSECONDS.toNanos(500);

    /** Four seconds: longer than the pause that no provider notices. In ticks, so that a pause of this process does not count. */
    private static final int RECONNECT_TICKS = 40;

    private final MemberLink link;
    private final Facilities facilities;
    private final SimpleMessageDispatcher simple;
    private final ReliableMessageDispatcher reliable;
    private final LinkReceiver receiver;
    private final MailboxArbiter arbiter = new MailboxArbiter();
    private final InFlightMessages inFlightMessages = new InFlightMessages();
    private final FloodDetector flood;
    private final FrameWriter body = new FrameWriter();

    private final AtomicBoolean answerDue = new AtomicBoolean();
    private final AtomicBoolean questionDue = new AtomicBoolean();
    private final AtomicBoolean resendDue = new AtomicBoolean();
    private volatile Ack theirs = Ack.NOTHING;
    private volatile Ack told = Ack.NOTHING;
    private volatile long position;
    private volatile boolean packing;

    /** Whether the window was full. Otherwise an acknowledgement of plain frames need wake nobody. */
    private volatile boolean stalled;

    // For the thread that ticks.
    private long acknowledgedAtTick;
    private int unansweredTicks;

    LinkSender(
            MemberLink link,
            Facilities facilities,
            SimpleMessageDispatcher simple,
            ReliableMessageDispatcher reliable,
            LinkReceiver receiver) {
        this.link = link;
        this.facilities = facilities;
        this.simple = simple;
        this.reliable = reliable;
        this.receiver = receiver;
        this.flood = new FloodDetector(facilities.platform(), LINGER_NANOS);
    }

    /** Takes the other end's acknowledgement, and returns whether there is anything to do now. For the receiver. */
    boolean onFrame(Ack ack, boolean answerWanted) {
        boolean news = ack.position() >= theirs.position() && !ack.equals(theirs);
        if (news) {
            theirs = ack;
        }
        if (answerWanted || receiver.ack().position() - told.position() >= ACK_STEP) {
            answerDue.set(true);
            return true;
        }
        return news && (stalled || !reliable.segments().isEmpty());
    }

    /** Asks for a heartbeat that answers the other end. */
    void answer() {
        answerDue.set(true);
    }

    /** Asks for a heartbeat that the other end answers, which also reveals a lost tail. */
    void ask() {
        questionDue.set(true);
    }

    /** Ends the pause in which the sender lets more messages gather under heavy load. */
    void hurry() {
        flood.hurry();
    }

    void resendAll() {
        resendDue.set(true);
    }

    /** Counts a tick, and returns whether frames have now waited so long in vain that the provider should connect anew. */
    boolean tickUnanswered() {
        long acknowledged = theirs.position();
        boolean stuck = link.isUsable() && acknowledged != position && acknowledged == acknowledgedAtTick;
        acknowledgedAtTick = acknowledged;
        unansweredTicks = stuck ? unansweredTicks + 1 : 0;
        return stuck && unansweredTicks % RECONNECT_TICKS == 0;
    }

    boolean awaitsAck() {
        return position != theirs.position() || !reliable.segments().isEmpty();
    }

    /** Whether nothing waits, and the other end has come past all that was sent. Safe for any thread. */
    boolean isFlushed() {
        // In the order in which a message moves, so that one under way is seen somewhere.
        return !simple.hasControl() && simple.top() == null && reliable.isFlushed() && !packing && !awaitsAck();
    }

    /** Sends a few frames, and returns whether more could follow at once. */
    boolean run(ProxySession session) {
        boolean more = false;
        if (link.isUsable()) {
            packing = true;
            try {
                more = sendBodies(session);
            } finally {
                packing = false;
            }
        }
        if (answerDue.get() || questionDue.get()) {
            body.clear();
            send(session, 0);
        }
        return more;
    }

    private boolean sendBodies(ProxySession session) {
        int frameBytes = Math.min(MAX_FRAME_BYTES, session.maxFrameBytes());
        ResendLog segments = reliable.segments();
        segments.onAck(theirs);
        if (resendDue.compareAndSet(true, false)) {
            segments.resendAll();
        }
        for (int frames = 0; frames < FRAMES_PER_RUN; frames++) {
            if (isStalled(frameBytes)) {
                return false;
            }
            boolean control = simple.hasControl();
            Priority once = simple.top();
            Priority confirmed = reliable.top();
            if (!control && once == null && confirmed == null) {
                return false;
            }
            long before = messagesSent();
            long firstSegment = 0;
            if (control || arbiter.firstGoes(once, confirmed)) {
                simple.fill(body.clear(), frameBytes - FrameHeader.OVERHEAD);
            } else {
                firstSegment = segments.fill(body.clear(), frameBytes - FrameHeader.OVERHEAD, position);
            }
            if (body.size() > 0) {
                if (inFlightMessages.add(position + FrameHeader.charge(body.size()), messagesSent())) {
                    ask();
                }
                send(session, firstSegment);
                flood.count((int) (messagesSent() - before));
            }
            if (body.size() < frameBytes / 2 && !simple.hasControl()) {
                // It has caught up. Whatever came while that frame was sent would make a small one.
                flood.lingers();
            }
        }
        return true;
    }

    private long messagesSent() {
        return simple.messagesSent() + reliable.messagesSent();
    }

    /** Checks the window again after setting {@code stalled}, since an acknowledgement just before that would wake nobody. */
    private boolean isStalled(int frameBytes) {
        stalled = isWindowFull(frameBytes);
        return stalled && isWindowFull(frameBytes);
    }

    private boolean isWindowFull(int frameBytes) {
        long acknowledged = theirs.position();
        return inFlightMessages.isFull(acknowledged) || position - acknowledged + frameBytes > WINDOW_BYTES;
    }

    private void send(ProxySession session, long firstSegment) {
        answerDue.set(false);
        Ack ack = receiver.ack();
        told = ack;
        long start = position;
        position = start + FrameHeader.charge(body.size());
        byte[] frame = link.header(start, ack, firstSegment, questionDue.getAndSet(false))
                .encode(body);
        facilities.counters().increment(Counter.FRAMES_SENT);
        facilities.counters().add(Counter.FRAME_BYTES, frame.length);
        try {
            session.send(link.member(), frame);
        } catch (RuntimeException e) {
            // The same as a frame that the network lost, and noticed in the same way.
            facilities.warnings().warn("send " + link.member(), "The provider failed to send to " + link.member(), e);
        }
    }
}
