package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.EventType;
import io.belfry.api.Notification;
import io.belfry.api.NotificationFilter;
import io.belfry.api.Registration;
import io.belfry.api.queue.ConsumerBuilder;
import io.belfry.api.queue.Entry;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicService;
import io.belfry.api.queue.TopicView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Level;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@WithCluster(simulated = true)
class ConsumersTest {
    private static final String TOPIC = "tickets";

    record Ticket(int number) {}

    sealed interface Link extends Notification {}

    @EventType("link.down")
    record Down(int port) implements Link {}

    @EventType("link.up")
    record Up(int port) implements Link {}

    private final AsyncListenersTest.Stages<Ticket> stages = new AsyncListenersTest.Stages<>();
    private final List<Object> handled = new CopyOnWriteArrayList<>();

    private TestCluster cluster;
    private TopicService topics;

    @BeforeEach
    void create(TestCluster given) {
        cluster = given;
        topics = cluster.node(1).topics();
        cluster.await(topics.create(TOPIC, Map.of()));
    }

    @Test
    void oneHandlerGetsTheEntriesInOrderAndTheyAreDeleted() {
        tickets(2).to(handled::add);

        push(50);
        cluster.settle();

        assertThat(handled)
                .isEqualTo(IntStream.range(0, 50).mapToObj(Ticket::new).toList());
        assertThat(meta().deleted()).isEqualTo(50);
    }

    @Test
    void itLeasesNoMoreThanItCanStartOn() {
        push(10);

        tickets(2).concurrency(3).toAsync(stages);
        cluster.pass(Duration.ofSeconds(1));

        assertThat(stages.started).hasSize(3);
        assertThat(meta().visible()).isEqualTo(7);
    }

    @Test
    void aLeaseLastsAsLongAsItsHandlerAlsoThroughAnElection() {
        cluster.await(topics.update(TOPIC, Map.of(TopicAttributes.VISIBILITY_TIMEOUT, "0")));
        TestNode leader = cluster.leader();
        int first = leader.name().equals("node-2") ? 3 : 2;
        push(1);
        tickets(first).toAsync(stages);
        cluster.await("the handler", () -> !stages.started.isEmpty());
        tickets(first).to(handled::add);

        leader.crash();
        leader.start();
        cluster.pass(Duration.ofMinutes(11));
        assertThat(cluster.node(first).problems()).singleElement().asString().contains("for over 10 minutes");
        stages.finish(new Ticket(0));
        cluster.settle();

        assertThat(handled).isEmpty();
        assertThat(meta().deleted()).isEqualTo(1);
    }

    @Test
    void aFailingEntryIsRetriedWithGrowingPausesHoldsUpNoOtherAndShowsInHealth() {
        AtomicBoolean broken = new AtomicBoolean(true);
        tickets(2).to(ticket -> {
            handled.add(ticket);
            if (ticket.number() == 0 && broken.get()) {
                throw new IllegalStateException("no line");
            }
        });
        push(2);

        cluster.pass(Duration.ofSeconds(50));
        assertThat(handled).filteredOn(new Ticket(0)::equals).hasSize(6);
        assertThat(meta().deleted()).isEqualTo(1);
        assertThat(cluster.node(2).problems()).singleElement().asString().contains("tickets", "IllegalStateException");

        broken.set(false);
        cluster.pass(Duration.ofSeconds(30));
        assertThat(meta().deleted()).isEqualTo(2);
        assertThat(cluster.node(2).problems()).isEmpty();
    }

    @Test
    void anEntryThatDoesNotFitIsNeverDeletedAndEndsAsADeadLetter() {
        cluster.await(topics.create("dead", Map.of()));
        cluster.await(topics.update(
                TOPIC, Map.of(TopicAttributes.DEAD_LETTER_TOPIC, "dead", TopicAttributes.MAX_RECEIVE_COUNT, "2")));
        tickets(2).to(handled::add);

        cluster.await(topics.push(TOPIC, Message.of("{\"number\":\"secret\"}")));
        cluster.pass(Duration.ofSeconds(20));

        assertThat(handled).isEmpty();
        assertThat(meta().deadLettered()).isEqualTo(1);
        assertThat(Logs.take(Level.WARNING))
                .singleElement()
                .asString()
                .contains("tickets", "at /number")
                .doesNotContain("secret");
    }

    @Test
    void theEntriesOfADeadMemberGoToAnother() {
        push(1);
        tickets(3).toAsync(stages);
        cluster.await("the handler", () -> !stages.started.isEmpty());
        tickets(2).to(handled::add);

        cluster.node(3).crash();

        cluster.await("the other handler", () -> handled.equals(List.of(new Ticket(0))));
    }

    @Test
    void aClosedConsumerFinishesWhatItHasAndTakesNothingMore() {
        push(2);
        Registration consumer = tickets(2).toAsync(stages);
        cluster.await("the handler", () -> !stages.started.isEmpty());

        consumer.close();
        stages.finish(new Ticket(0));
        cluster.settle();

        assertThat(stages.started).hasSize(1);
        assertThat(meta())
                .extracting(TopicView::deleted, TopicView::leased, TopicView::visible)
                .containsExactly(1L, 0L, 1L);
    }

    @Test
    void anEntryThatIsLeasedAsItsConsumerClosesIsGivenBackAtOnceAndUncounted() {
        cluster.await(topics.create("dead", Map.of()));
        cluster.await(topics.update(
                TOPIC, Map.of(TopicAttributes.DEAD_LETTER_TOPIC, "dead", TopicAttributes.MAX_RECEIVE_COUNT, "1")));
        for (int micros = 0; micros < 4000; micros += 50) {
            push(8);
            Registration consumer = tickets(2).concurrency(8).to(handled::add);
            cluster.pass(Duration.ofNanos(1000L * micros));
            consumer.close();
            cluster.pass(Duration.ofSeconds(1));

            assertThat(meta().leased()).isZero();
        }
        tickets(2).concurrency(8).to(handled::add);
        cluster.settle();

        assertThat(handled).hasSize(640);
    }

    @Test
    void itWaitsForItsTopicAndSaysSo() {
        cluster.node(2)
                .topics()
                .consume("later", Entry.class)
                .to(entry -> handled.add(entry.message().body()));
        cluster.pass(Duration.ofSeconds(5));
        assertThat(cluster.node(2).problems()).singleElement().asString().contains("later");

        cluster.await(topics.create("later", Map.of()));
        cluster.await(topics.push("later", Message.of("plain text")));
        cluster.pass(Duration.ofSeconds(5));

        assertThat(handled).containsExactly("plain text");
        assertThat(cluster.node(2).problems()).isEmpty();
    }

    @Test
    void boundAndPushedNotificationsArriveAsTheirRecords() {
        cluster.await(topics.bind(TOPIC, "link.*", NotificationFilter.any()));
        topics.consume(TOPIC, Link.class).to(handled::add);

        cluster.node(3).broker().publish(new Down(7));
        cluster.settle();
        cluster.await(topics.push(TOPIC, new Up(7)));
        cluster.settle();

        assertThat(handled).containsExactly(new Down(7), new Up(7));
    }

    record AnyLink(int port) {}

    record Line(AnyLink payload) {}

    @Test
    void aPlainRecordGetsAnEventsPayloadUnlessItAsksForTheLine() {
        cluster.await(topics.push(TOPIC, new Up(7)));

        Entry entry = cluster.await(topics.peek(TOPIC, 1)).get(0);

        assertThat(entry.value(AnyLink.class)).isEqualTo(new AnyLink(7));
        assertThat(entry.value(Line.class)).isEqualTo(new Line(new AnyLink(7)));
    }

    @Test
    void anEventOfAnotherTypeIsNotTakenForTheRecord() {
        cluster.await(topics.push(TOPIC, new Up(7)));

        Entry entry = cluster.await(topics.peek(TOPIC, 1)).get(0);

        assertThatThrownBy(() -> entry.value(Down.class))
                .hasMessageContainingAll(entry.id(), "at /event_type", "link.up");
    }

    @Test
    @WithCluster
    void blockingHandlersRunSideBySideOnRealThreads() {
        CyclicBarrier four = new CyclicBarrier(4);
        tickets(2).concurrency(4).to(ticket -> {
            assertThatCode(four::await).doesNotThrowAnyException();
            handled.add(ticket);
        });

        push(40);
        cluster.await("forty tickets", () -> handled.size() == 40);
        cluster.settle();

        assertThat(meta().deleted()).isEqualTo(40);
    }

    private ConsumerBuilder<Ticket> tickets(int node) {
        return cluster.node(node).topics().consume(TOPIC, Ticket.class);
    }

    private void push(int count) {
        IntStream.range(0, count)
                .mapToObj(number -> topics.push(TOPIC, new Ticket(number)))
                .toList()
                .forEach(cluster::await);
    }

    private TopicView meta() {
        return cluster.await(cluster.node(1).topics().meta(TOPIC));
    }
}
