package io.belfry.api.admin;

/**
 * The one list of what a member counts, from its broker's start. Later releases may add more.
 *
 * <p>A <em>copy</em> is one event on its way to one subscription. Whenever a member is at rest, its copies balance:
 *
 * <pre>chosen + incoming = delivered + forwarded + handed-over + queued + unconfirmed + every dropped.*</pre>
 */
public enum Counter {
    /** Events published on this member. */
    PUBLISHED("published", "Events published on this member"),
    /** Events published here that no instance was chosen for. */
    UNHEARD("unheard", "Events published here that no instance was chosen for"),
    /** Times that a filter kept an event from an instance. */
    FILTERED("filtered", "Times that a filter kept an event from an instance"),
    /** Copies made here, those for unreachable instances included. */
    CHOSEN("chosen", "Copies made here, those for unreachable instances included"),
    /** Copies that other members sent here, those lost on the way included. */
    INCOMING("incoming", "Copies that other members sent here, those lost on the way included"),
    /** Copies that a listener here returned from. */
    DELIVERED("delivered", "Copies that a listener here returned from"),
    /** Copies that a custom selector here passed on for another member. */
    FORWARDED("forwarded", "Copies that a custom selector here passed on for another member"),
    /** Copies sent from here that the other member has accounted for. */
    HANDED_OVER("handed-over", "Copies sent from here that the other member has accounted for"),
    /** Copies now waiting here, or in a listener. */
    QUEUED("queued", "Copies now waiting here, or in a listener"),
    /** Copies sent from here that the other member has yet to account for. */
    UNCONFIRMED("unconfirmed", "Copies sent from here that the other member has yet to account for"),

    /** The queue was full and the subscription was marked slow. */
    DROPPED_SLOW("dropped.slow", "The queue was full and the subscription was marked slow"),
    /** The queue was full and the publisher could not wait, or the memory budget was used up. */
    DROPPED_FULL("dropped.full", "The queue was full and the publisher could not wait, or memory was short"),
    /** Pushed out of a full drop-oldest queue. */
    DROPPED_OLDEST("dropped.oldest", "Pushed out of a full drop-oldest queue"),
    /** Refused by a full drop-newest queue. */
    DROPPED_NEWEST("dropped.newest", "Refused by a full drop-newest queue"),
    /** The subscription closed first. */
    DROPPED_CLOSED("dropped.closed", "The subscription closed first"),
    /** The instance's member could not be reached. */
    DROPPED_UNREACHABLE("dropped.unreachable", "The instance's member could not be reached"),
    /** Lost between two members. */
    DROPPED_LOST("dropped.lost", "Lost between two members"),
    /** Sent to a member that went without accounting for it. */
    DROPPED_MEMBER_GONE("dropped.member-gone", "Sent to a member that went without accounting for it"),
    /** Too large, too deep or impossible to encode. */
    DROPPED_UNENCODABLE("dropped.unencodable", "Too large, too deep or impossible to encode"),
    /** The subscriber has no class that fits the event. */
    DROPPED_UNDECODABLE("dropped.undecodable", "The subscriber has no class that fits the event"),
    /** The listener threw on every attempt, or a topic did not take the event. */
    DROPPED_LISTENER_FAILED("dropped.listener-failed", "The listener threw on every attempt, or a topic refused"),
    /** A custom selector threw or named a stranger. */
    DROPPED_SELECTOR_FAILED("dropped.selector-failed", "A custom selector threw or named a stranger"),
    /** Still unsent when its at-least-once receipt was settled. */
    DROPPED_EXPIRED("dropped.expired", "Still unsent when its at-least-once receipt was settled"),

    /** The instance could not take it now: it lost the key, or its replica lacks the change. It is sent again if it can be. */
    DROPPED_DECLINED("dropped.declined", "The instance had lost the key, or its replica lacked the data change"),
    /** No instance had claimed its key, or held its group's lease. */
    DROPPED_UNCLAIMED("dropped.unclaimed", "No instance had claimed its key, or held its group's lease"),
    /** A newer event of its key took its place, as the subscription asked. */
    DROPPED_SUPERSEDED("dropped.superseded", "A newer event of its key took its place, as the subscription asked"),
    /** Repeated calls of a listener that threw. */
    RETRIED("retried", "Repeated calls of a listener that threw"),
    /** Copies made to replace one whose instance closed or became unreachable. */
    CHOSEN_AGAIN("chosen-again", "Copies made to replace one whose instance closed or became unreachable"),
    /** Changes of owners that this member has seen through. */
    HANDOVERS("handovers", "Changes of owners that this member has seen through"),
    /** Owners and members that a handover went on without, since they were unreachable, blocked or silent. */
    PASSED_OVER("passed-over", "Owners and members that a handover went on without"),
    /** Keys that the instances on this member now claim. */
    CLAIMS("claims", "Keys that the instances on this member now claim"),
    /** Receipts that failed. */
    RECEIPTS_FAILED("receipts-failed", "Receipts that failed"),
    /** Bytes now held for unconfirmed at-least-once events. */
    PENDING_BYTES("pending-bytes", "Bytes now held for unconfirmed at-least-once events"),
    /** Bytes now drawn on the memory budget. */
    MEMORY_BYTES("memory-bytes", "Bytes now drawn on the memory budget"),

    /** Envelopes sent, one per event and member. */
    ENVELOPES_SENT("envelopes.sent", "Envelopes sent, one per event and member"),
    /** Bytes in those envelopes. */
    ENVELOPE_BYTES("envelopes.bytes", "Bytes in those envelopes"),
    /** Frames given to the provider, heartbeats included. */
    FRAMES_SENT("frames.sent", "Frames given to the provider, heartbeats included"),
    /** Bytes in those frames. */
    FRAME_BYTES("frames.bytes", "Bytes in those frames"),
    /** At-least-once frames sent again. */
    FRAMES_RESENT("frames.resent", "At-least-once frames sent again"),
    /** Frames taken from the provider. */
    FRAMES_RECEIVED("frames.received", "Frames taken from the provider"),
    /** Times that frames from another member turned out to be missing. */
    FRAME_GAPS("frames.gaps", "Times that frames from another member turned out to be missing"),
    /** Frames ignored because they came twice or too late. */
    FRAMES_REPEATED("frames.repeated", "Frames ignored because they came twice or too late"),
    /** Frames ignored because they were damaged. */
    FRAMES_DAMAGED("frames.damaged", "Frames ignored because they were damaged"),
    /** Frames ignored because of their version. */
    FRAMES_UNKNOWN_VERSION("frames.unknown-version", "Frames ignored because of their version"),
    /** Frames ignored because they came from outside this cluster. */
    FRAMES_FOREIGN("frames.foreign", "Frames ignored because they came from outside this cluster"),
    /** Control messages not sent because too many waited; gossip makes up for them. */
    CONTROL_SHED("control.shed", "Control messages not sent because too many waited; gossip makes up for them"),
    /** Frames refused because they had no seal. */
    FRAMES_UNSEALED("frames.unsealed", "Frames refused because they had no seal"),
    /** Frames refused because they were altered, misdirected or sealed with another key. */
    FRAMES_FORGED("frames.forged", "Frames refused because they were altered, misdirected or sealed with another key"),
    /** Sealed frames refused because they came twice or too late. */
    FRAMES_REPLAYED("frames.replayed", "Sealed frames refused because they came twice or too late"),
    /** TLS handshakes refused because of the other end's certificate. */
    CERTIFICATES_REFUSED("certificates.refused", "TLS handshakes refused because of the other end's certificate");

    private final String word;
    private final String description;

    Counter(String word, String description) {
        this.word = word;
        this.description = description;
    }

    /** Its name on the console and on the wire. */
    public String word() {
        return word;
    }

    /** What it counts, in a phrase. */
    public String description() {
        return description;
    }

    /** Whether it counts dropped copies, and so names a reason. */
    public boolean isDrop() {
        return word.startsWith("dropped.");
    }

    /** Whether it is a present amount, which can fall, and not a total. */
    public boolean isGauge() {
        return this == QUEUED || this == UNCONFIRMED || this == PENDING_BYTES || this == MEMORY_BYTES || this == CLAIMS;
    }
}
