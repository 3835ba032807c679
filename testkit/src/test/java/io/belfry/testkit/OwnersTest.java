package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.ActivationListener;
import io.belfry.api.Guarantee;
import io.belfry.api.Handover;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.MessageProperties;
import io.belfry.api.Notification;
import io.belfry.api.NotificationFilter;
import io.belfry.api.Priority;
import io.belfry.api.PublishException;
import io.belfry.api.Receipt;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.api.SubscriptionBuilder;
import io.belfry.api.admin.Counter;
import io.belfry.api.admin.OwnersView;
import io.belfry.api.admin.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OwnersTest extends ClusterFixture {
    private static final Selector BY_KEY = Selectors.byKey("/key");
    private static final Selector OWNER = Selectors.owner("/key");
    private static final int KEYS = 20;

    record Job(int key, int round) implements Notification {}

    /** All that the instances are told and given, in one order, such as "a gains of 3" and "a has 1 of 3" for key 3. */
    private final List<String> log = Collections.synchronizedList(new ArrayList<>());

    private final CountDownLatch unblocked = new CountDownLatch(1);

    @AfterEach
    void unblock() {
        unblocked.countDown();
    }

    @ParameterizedTest
    @EnumSource(Guarantee.class)
    void aKeysNewOwnerStartsOnlyWhenTheOldOneHasFinishedItsEvents(Guarantee guarantee) {
        runOnThreads(3);
        blocked("a", 2, BY_KEY);
        round(1, guarantee);
        cluster.await("a to be in its first event", () -> log.contains("a waits"));

        instance("b", 3, BY_KEY);
        round(2, guarantee);
        cluster.await(
                "the handover to wait for a",
                () -> owners(1).waitingFor().orElse("").contains("node-2:1 to finish"));
        assertThat(log).noneMatch(line -> line.startsWith("b"));
        unblock();
        cluster.settle();

        List<Integer> moved = keysOf("b", "gains");
        assertThat(moved).isNotEmpty().isEqualTo(keysOf("a", "loses"));
        assertThat(upTo(KEYS))
                .allSatisfy(key -> assertThat(about(key))
                        .isEqualTo(
                                moved.contains(key)
                                        ? List.of("a gains", "a has 1", "a loses", "b gains", "b has 2")
                                        : List.of("a gains", "a has 1", "a has 2")));
    }

    @Test
    void keysThatDoNotMoveDoNotWait() {
        runOnThreads(3);
        blocked("a", 1, BY_KEY);
        instance("b", 2, BY_KEY);
        cluster.settle();
        round(1, Guarantee.AT_LEAST_ONCE);
        cluster.await("a to be in its first event", () -> log.contains("a waits"));

        instance("c", 3, BY_KEY);
        round(2, Guarantee.AT_LEAST_ONCE);

        List<Integer> staying = upTo(KEYS).stream()
                .filter(key -> chosenFor(key).subscription().member().equals("node-2"))
                .toList();
        cluster.await(
                "b's keys", () -> staying.stream().allMatch(key -> about(key).contains("b has 2")));
        assertThat(staying).isNotEmpty();
        assertThat(log).noneMatch(line -> line.startsWith("c"));
    }

    @Test
    void anIdleKeyMovesWithoutWaitingForTheBacklogOfOtherKeys() {
        runOnThreads(3, "absence.limit.millis", 3_600_000);
        Semaphore turns = new Semaphore(0);
        ListenerRegistration slow = spread(
                jobs(2, OWNER).onHandover(handover -> note("a", handover)).to(job -> {
                    turns.acquireUninterruptibly();
                    note("a", job);
                }));
        ListenerRegistration idle = instance("b", 3, OWNER);
        cluster.await(slow.claim(List.of("1", "2")));
        cluster.settle();
        var backlog =
                upTo(10_000).stream().map(round -> publish(new Job(1, round))).toList();

        cluster.await(idle.claim("2"));
        var moved = publish(new Job(2, 1));
        cluster.await("the idle key to move", () -> {
            turns.release();
            return moved.isDone();
        });

        assertThat(about(2)).containsExactly("a gains", "a loses", "b gains", "b has 1");
        assertThat(backlog.get(backlog.size() - 1)).isNotDone();
        turns.release(backlog.size());
    }

    @Test
    void whatAClosingOwnerGivesBackGoesBeforeNewerEvents() {
        simulate(3, "queue.capacity", 8);
        ListenerRegistration first = instance("a", 2, BY_KEY);
        instance("b", 3, BY_KEY);
        cluster.settle();
        List<CompletableFuture<Receipt>> receipts = new ArrayList<>();

        for (int round = 1; round <= 6; round++) {
            receipts.addAll(round(round, Guarantee.AT_LEAST_ONCE));
            if (round == 3) {
                first.close();
            }
        }
        cluster.settle();

        assertThat(receipts).allMatch(receipt -> receipt.join().delivered());
        assertThat(count(1, Counter.CHOSEN_AGAIN)).isPositive();
        assertThat(upTo(KEYS))
                .allSatisfy(key -> assertThat(about(key).stream()
                                .filter(line -> line.contains("has"))
                                .map(line -> line.substring(2)))
                        .containsExactly("has 1", "has 2", "has 3", "has 4", "has 5", "has 6"));
        assertThat(keysOf("a", "loses")).containsAll(keysOf("a", "gains"));
    }

    @Test
    void anOwnerThatIsBlockedPastTheAbsenceLimitIsPassedOverAndGivesUpWhatHasMoved() {
        runOnThreads(3, "absence.limit.millis", 1000);
        blocked("a", 2, BY_KEY);
        List<CompletableFuture<Receipt>> receipts = new ArrayList<>(round(1, Guarantee.AT_LEAST_ONCE));
        cluster.await("a to be in its first event", () -> log.contains("a waits"));

        instance("b", 3, BY_KEY);
        receipts.addAll(round(2, Guarantee.AT_LEAST_ONCE));
        cluster.await(
                "b to get its keys",
                () -> !keysOf("b", "gains").isEmpty()
                        && keysOf("b", "gains").stream()
                                .allMatch(key -> about(key).contains("b has 2")));
        unblock();
        cluster.settle();

        assertThat(count(1, Counter.PASSED_OVER)).isPositive();
        assertThat(receipts).allMatch(receipt -> receipt.join().delivered());
        // Key 0 is the one that it was blocked in.
        assertThat(keysOf("b", "gains"))
                .filteredOn(key -> key != 0)
                .isNotEmpty()
                .allSatisfy(key ->
                        assertThat(about(key)).containsExactly("a gains", "b gains", "b has 1", "b has 2", "a loses"));
    }

    @Test
    void aMemberThatIsShownAsReachableAgainIsAlreadyChosenForItsKeys() {
        runOnThreads(2);
        spread(jobs(2, Selectors.singleton()).to(job -> {}));
        spread(jobs(1, Selectors.singleton()).to(job -> {}));
        BooleanSupplier shown = () -> cluster.node(1).view().members().get(1).isReachable();

        for (int round = 0; round < 30; round++) {
            cluster.partition(2);
            cluster.await("the partition", () -> !shown.getAsBoolean());
            var chosen = CompletableFuture.supplyAsync(() -> {
                while (!shown.getAsBoolean()) {
                    Thread.onSpinWait();
                }
                return chosenFor(0).subscription().member();
            });
            cluster.heal();

            assertThat(cluster.await(chosen)).isEqualTo("node-2");
        }
    }

    @Test
    void anOwnerThatReturnsLosesAllItsKeysAndGainsItsShareAfresh() {
        simulate(3);
        instance("a", 2, BY_KEY);
        instance("b", 3, BY_KEY);
        cluster.settle();
        int key = upTo(KEYS).stream()
                .filter(each -> chosenFor(each).subscription().member().equals("node-3"))
                .findFirst()
                .orElseThrow();

        cluster.partition(3);
        cluster.await(publish(new Job(key, 1)));
        log.clear();
        cluster.heal();
        cluster.settle();
        cluster.await(publish(new Job(key, 2)));

        assertThat(about(key)).containsSubsequence("a loses", "b loses", "b gains", "b has 2");
        assertThat(count(1, Counter.PASSED_OVER)).isPositive();
    }

    @Test
    void anInstanceIsToldOfAKeyThatItGetsOnlyBecauseAnothersFilterKeepsItOut() {
        simulate(2);
        instance("a", 1, BY_KEY);
        spread(jobs(2, BY_KEY)
                .filter(NotificationFilter.builder().payload("round", "^9$").build())
                .to(job -> {}));
        cluster.settle();

        round(1, Guarantee.AT_LEAST_ONCE);
        cluster.settle();

        assertThat(upTo(KEYS))
                .allSatisfy(key -> assertThat(about(key))
                        .containsSubsequence("a has 1")
                        .satisfies(lines -> assertThat(lines.get(lines.indexOf("a has 1") - 1))
                                .isEqualTo("a gains")));
    }

    @Test
    void theLatestClaimWinsAndTheLoserIsTold() {
        simulate(3);
        ListenerRegistration first = instance("a", 2, OWNER);
        ListenerRegistration second = instance("b", 3, OWNER);

        cluster.await(first.claim("7"));
        cluster.await(publish(new Job(7, 1)));
        cluster.await(second.claim("7"));
        cluster.await(publish(new Job(7, 2)));
        cluster.await(second.release("7"));
        cluster.settle();

        assertThat(about(7)).containsExactly("a gains", "a has 1", "a loses", "b gains", "b has 2", "b loses");
        assertThat(owners(1).claims()).containsOnly(Map.entry(first.id(), 0), Map.entry(second.id(), 0));
    }

    @Test
    void anEventForAnUnclaimedKeyWaitsForItsClaimUpToTheAbsenceLimit() {
        simulate(2);
        ListenerRegistration owner = instance("a", 2, OWNER);
        var claimedInTime = List.of(publish(new Job(1, 1)), publish(new Job(1, 2)));
        var neverClaimed = publish(new Job(2, 1));

        cluster.pass(Duration.ofSeconds(10));
        assertThat(claimedInTime).noneMatch(CompletableFuture::isDone);
        cluster.await(owner.claim("1"));

        assertThat(claimedInTime).allMatch(receipt -> cluster.await(receipt).delivered());
        assertThat(about(1)).containsExactly("a gains", "a has 1", "a has 2");
        assertThat(failureOf(neverClaimed))
                .hasMessageContaining("jobs", "no instance has claimed its key")
                .extracting(PublishException::reason)
                .isEqualTo(PublishException.Reason.ABSENT);
        assertThat(node(1).offer(new Job(2, 2))).isFalse();
        assertThat(count(1, Counter.DROPPED_UNCLAIMED)).isEqualTo(2);
    }

    @Test
    void claimsReachAMemberThatStartsLaterOrHasMissedThem() {
        simulate(3);
        cluster.node(1).stop();
        ListenerRegistration owner = instance("a", 2, OWNER);
        cluster.loseFrames(0.3);
        upTo(KEYS).forEach(key -> {
            var unused = owner.claim(key.toString());
        });
        cluster.await(owner.release("0"));
        cluster.heal();
        cluster.node(1).start();
        cluster.settle();

        for (int member : List.of(1, 3)) {
            assertThat(cluster.node(member).view().claims(owner.id()))
                    .containsExactlyInAnyOrderElementsOf(
                            range(1, KEYS).stream().map(String::valueOf).toList());
        }
        assertThat(cluster.await(publish(new Job(5, 1))).delivered()).isTrue();
    }

    @Test
    void aClaimMadeOnEachSideOfAPartitionEndsWithTheLater() {
        simulate(3);
        ListenerRegistration first = instance("a", 2, OWNER);
        ListenerRegistration second = instance("b", 3, OWNER);
        cluster.partition(3);
        cluster.await(second.claim("7"));
        cluster.pass(Duration.ofSeconds(1));
        cluster.await(first.claim("7"));
        cluster.pass(Duration.ofSeconds(1));

        cluster.heal();
        cluster.settle();
        cluster.await(publish(new Job(7, 1)));

        assertThat(about(7)).containsExactly("b gains", "a gains", "b loses", "a has 1");
        assertThat(cluster.node(1).view().claims(second.id())).isEmpty();
    }

    @Test
    void explainSaysWhoOwnsAKeyAndWhy() {
        simulate(2);
        ListenerRegistration owner = instance("a", 2, OWNER);
        cluster.await(owner.claim("7"));
        cluster.settle();

        assertThat(chosenFor(7).detail()).isEqualTo("chosen by owner:/key: it has claimed the key \"7\"");
        assertThat(cluster.node(1).view().explain(new Job(8, 0), AT_MOST_ONCE))
                .map(Verdict::detail)
                .containsExactly("no reachable instance has claimed the key \"8\"");
    }

    @Test
    void aHandoverKnowsAKeyInTheFormThatTheApplicationHolds() {
        record Port(String device, int number) {}
        record Status(Port port, UUID id, Priority level) implements Notification {}
        simulate(2);
        List<String> untold = new ArrayList<>();
        Map<String, Function<Status, Object>> keys =
                Map.of("/port", Status::port, "/id", Status::id, "/level", Status::level);
        keys.forEach((pointer, key) -> {
            for (int member : List.of(1, 2)) {
                List<Handover> told = new ArrayList<>();
                spread(node(member)
                        .subscribe(Status.class)
                        .group(pointer)
                        .selector(Selectors.byKey(pointer))
                        .onHandover(told::add)
                        .to(status -> {
                            Object own = key.apply(status);
                            if (told.stream()
                                            .mapToInt(each -> (each.gains(own) ? 1 : 0) - (each.loses(own) ? 1 : 0))
                                            .sum()
                                    != 1) {
                                untold.add(pointer + " " + status);
                            }
                        }));
            }
        });
        cluster.settle();

        upTo(30).forEach(n -> node(1).publish(new Status(
                new Port("d" + n, n), new UUID(n, n), List.of(Priority.values()).get(n % 3))));
        cluster.settle();

        assertThat(count(1, Counter.DELIVERED) + count(2, Counter.DELIVERED)).isEqualTo(90);
        assertThat(untold).isEmpty();
    }

    @Test
    void aSingletonIsActivatedBeforeItsFirstEventAndOnlyAfterTheLastOneWasDeactivated() {
        simulate(3);
        ListenerRegistration first = singleton("a", 2);
        singleton("b", 3);
        cluster.await(publish(new Job(0, 1)));

        first.close();
        cluster.await(publish(new Job(0, 2)));

        assertThat(log)
                .containsExactly(
                        "a is active with 0", "a has 1 of 0", "a is not active", "b is active with 0", "b has 2 of 0");
    }

    @Test
    void optionsThatDoNotFitAreRefusedWithTheCause() {
        simulate(1);
        ListenerRegistration hashed = instance("a", 1, BY_KEY);
        ListenerRegistration owner = spread(jobs(1, OWNER).group("other").to(job -> {}));

        assertThatThrownBy(() -> jobs(1, Selectors.exclusive()).to(job -> {})).hasMessageContaining("belfry-data");
        assertThatThrownBy(() ->
                        jobs(1, Selectors.all()).onHandover(handover -> {}).to(job -> {}))
                .hasMessageContaining("by-key or owner, not all");
        assertThatThrownBy(() -> hashed.claim("1")).hasMessageContaining("owner:/pointer");
        assertThatThrownBy(() -> owner.claim(List.of("1", "é".repeat(129)))).hasMessageContaining("256 bytes");
        assertThatThrownBy(() -> owner.claim("")).hasMessageContaining("1 to 256");
        assertThat(count(1, Counter.CLAIMS)).isZero();
        owner.close();
        assertThatThrownBy(() -> owner.claim("1")).hasMessageContaining("has ended");
    }

    private SubscriptionBuilder<Job> jobs(int member, Selector selector) {
        return node(member).subscribe(Job.class).group("jobs").selector(selector);
    }

    private ListenerRegistration instance(String name, int member, Selector selector) {
        return spread(jobs(member, selector)
                .onHandover(handover -> note(name, handover))
                .to(job -> note(name, job)));
    }

    private void blocked(String name, int member, Selector selector) {
        spread(jobs(member, selector)
                .onHandover(handover -> note(name, handover))
                .to(job -> {
                    log.add(name + " waits");
                    try {
                        unblocked.await();
                    } catch (InterruptedException e) {
                        throw new IllegalStateException(e);
                    }
                    note(name, job);
                }));
        cluster.settle();
    }

    private ListenerRegistration singleton(String name, int member) {
        return spread(jobs(member, Selectors.singleton())
                .onActivation(new ActivationListener() {
                    @Override
                    public void onActivated(long token) {
                        log.add(name + " is active with " + token);
                    }

                    @Override
                    public void onDeactivated() {
                        log.add(name + " is not active");
                    }
                })
                .to(job -> note(name, job)));
    }

    private void note(String name, Job job) {
        log.add(name + " has " + job.round() + " of " + job.key());
    }

    private void note(String name, Handover handover) {
        upTo(KEYS).stream().filter(handover::loses).forEach(key -> log.add(name + " loses of " + key));
        upTo(KEYS).stream().filter(handover::gains).forEach(key -> log.add(name + " gains of " + key));
    }

    /** Publishes each key once. */
    private List<CompletableFuture<Receipt>> round(int round, Guarantee guarantee) {
        return upTo(KEYS).stream()
                .map(key -> node(1).publish(
                                new Job(key, round),
                                MessageProperties.builder().guarantee(guarantee).build())
                        .toCompletableFuture())
                .toList();
    }

    private CompletableFuture<Receipt> publish(Job job) {
        return node(1).publish(job, AT_LEAST_ONCE).toCompletableFuture();
    }

    private List<String> about(int key) {
        return new ArrayList<>(log)
                .stream()
                        .filter(line -> line.endsWith(" of " + key))
                        .map(line -> line.substring(0, line.indexOf(" of ")))
                        .toList();
    }

    private List<Integer> keysOf(String name, String what) {
        return upTo(KEYS).stream()
                .filter(key -> about(key).contains(name + " " + what))
                .toList();
    }

    private OwnersView owners(int member) {
        return cluster.node(member).view().owners().get(0);
    }

    private Verdict chosenFor(int key) {
        return cluster.node(1).view().explain(new Job(key, 0), AT_MOST_ONCE).stream()
                .filter(verdict -> verdict.cause() == Verdict.Cause.CHOSEN)
                .findAny()
                .orElseThrow();
    }
}
