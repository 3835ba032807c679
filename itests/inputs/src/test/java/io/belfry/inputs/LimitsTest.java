package io.belfry.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.belfry.http.Calls;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Holds {@code docs/reference/limits.md} to the code, and tries each limit from both sides. */
class LimitsTest {
    /** They size caches, batches and messages for people, or repeat a limit that the page has under another name. */
    private static final Set<String> NOT_FOR_USERS = Set.of("""
        AbsentInstance.MAX_AGE_MILLIS AccessKey.MAX_SCOPES BindingSubscriptions.MAX_WAITING BucketClient.MAX_BINDINGS
        Cbor.MAX_BYTES Cbor.MAX_DEPTH TopicChecks.MAX_SHOWN CloudEvent.MAX_CHARS RateLimitedLog.MAX_SUBJECTS
        AmqpConnector.MAX_FRAME_BYTES DataPath.MAX_SHOWN Delta.MAX_KEPT WatchScope.MAX_LISTED SegmentFiles.MAX_OPEN BoundedCalls.MAX_CALLERS EventKey.MAX_LONG_DIGITS
        EventReader.MAX_REMEMBERED Excerpt.MAX_PLAIN Excerpt.MAX_VALUE AwsFault.MAX_QUOTED ReplicaFolder.MAX_TORN_ENTRIES
        Form.MAX_INDEX_DIGITS InFlightMessages.MAX_MESSAGES HttpLink.MAX_INTERIM_REPLIES RetryPolicy.MAX_DOUBLINGS
        JsonNumbers.MAX_BITS JsonNumbers.MAX_PLAIN_SCALE KafkaLink.MAX_LEADERS KafkaLink.MAX_SESSIONS
        TopicPusher.MAX_RECORDS LinkTable.MAX_MEMBERS CertificateIssuer.MAX_MEMBERS MemberList.MAX_PORT ValueException.MAX_PATH
        Names.MAX_LENGTH LinkNotice.MAX_DETAIL ObjectChange.MAX_DESCRIPTION_CHARS ProposalQueue.MAX_BATCH_BYTES
        ProposalQueue.MAX_BATCH_REQUESTS Packer.MAX_LEAD_BYTES Segment.MAX_ENTRIES SegmentStore.MAX_INDEXED_ENTRIES
        PathCompleter.MAX_CANDIDATES DeltaCodec.MAX_BYTES ShardPushes.MAX_ERROR_LENGTH BatchReceipts.MAX_NAMED
        LinkReceiver.MAX_CHANNELS LinkReceiver.MAX_DEADLINE_MILLIS ReceiveAction.MAX_VISIBILITY ReceiveAction.MAX_WAIT
         TreeResult.MAX_MESSAGE TopicResult.MAX_MESSAGE DetachedException.MAX_CAUSES RoutingTable.MAX_ROUTES SealedSession.MAX_REFUSALS_SHOWN SecretRedactor.MAX_CAUSES
        SecretRedactor.MAX_CHARS ResendLog.MAX_SEGMENTS LinkSender.MAX_FRAME_BYTES ClientSessions.MAX_SESSIONS
        SimpleMessageDispatcher.MAX_CONTROL_BYTES SizeWalk.MAX_BYTES SizeWalk.MAX_DEPTH SizeWalk.MAX_VISITS TreeCodec.MAX_VALUE_BYTES
        Subscription.MAX_CAPACITIES_PER_MEMBER Subscription.MAX_OVERSHOOT MemberSurvey.MAX_ROUNDS
        ThreadPlatform.MAX_DISPATCHER_THREADS ThreadPlatform.MAX_LINGER_NANOS Topic.MAX_EXPIRED_AT_ONCE
        TopicPeekCommand.MAX_MESSAGES RatisTuning.MAX_ENTRY_BYTES EventKey.MAX_PLAIN_DIGITS OwnerChanges.MAX_STEPS PeerQuestions.MAX_OPEN
            HandoverCoordinator.MAX_MESSAGES OwnedKeys.MAX_BORROWED BucketClaims.MAX_WEIGHT KeyOrder.MAX_WAITING
        EventBatch.MAX_BYTES EventBatcher.MAX_SLOTS
        """.strip().split("\\s+", -1));

    /** The limits that need a server, with the tests that try them on one. */
    private static final Map<String, String> TRIED_ELSEWHERE = Map.of(
            "Call.MAX_BODY", "BadInputTest anOversizedBodyIsRefusedWhetherOrNotItIsSentOrAnnounced",
            "Signature.SKEW", "SignatureTest aClockMayBeWrongByAQuarterOfAnHourAtMost",
            "body.max.bytes", "PostTest theLimitOfABodyIsExactWhetherOrNotItsLengthIsAnnounced",
            "body.deadline.millis", "PostTest aBodyThatStallsLosesItsPlaceAtTheDeadline",
            "posts.max", "PostTest requestsInFlightAreBoundedAndHoldNoThreadOfJetty",
            "streams.max", "StreamTest streamsAreBoundedAndHoldNoThreadOfJettyEvenWhenStalled",
            "Explanations.MAX_BODY_BYTES", "RoutesTest theLimitOfAnExplainedBodyIsExactAndARefusalGivesItsPlaceBack");

    @BeforeAll
    static void prepare() {
        assertThat(Runtime.getRuntime().maxMemory()).isEqualTo(256 << 20);
        Logged.take();
        Calls.prepare();
    }

    @Test
    void eachFigureOfThePageIsTheCodes() throws Exception {
        var constants = LimitsPage.constants();

        assertThat(LimitsPage.rows())
                .isNotEmpty()
                .allSatisfy(row -> assertThat(LimitsPage.valuesOf(row.source(), constants))
                        .as(row.source())
                        .containsOnly(row.figure()));
    }

    @Test
    void eachMaximumOfTheCodeIsOnThePageOrIsNothingThatAUserMeets() throws IOException {
        Set<String> unlisted = new TreeSet<>(LimitsPage.constants().keySet());
        unlisted.removeIf(name -> !name.contains(".MAX_"));
        LimitsPage.rows().forEach(row -> unlisted.remove(row.source()));
        unlisted.removeAll(NOT_FOR_USERS);

        assertThat(unlisted)
                .as("Add these to docs/reference/limits.md, or to NOT_FOR_USERS")
                .isEmpty();
    }

    @TestFactory
    @Tag("ci")
    Stream<DynamicTest> inputAtALimitIsTakenAndPastItIsRefusedInWordsThatNameIt() throws IOException {
        return LimitsPage.rows().stream()
                .filter(LimitsPage.Row::refusesInput)
                .map(row -> dynamicTest(row.source(), () -> {
                    if (TRIED_ELSEWHERE.containsKey(row.source())) {
                        requireTest(TRIED_ELSEWHERE.get(row.source()).split(" ", -1));
                        return;
                    }
                    int limit = Math.toIntExact(row.figure());
                    Probes.Probe probe =
                            Objects.requireNonNull(Probes.ALL.get(row.source()), row.source() + " has no probe");

                    probe.attempt().with(limit - probe.slack());

                    assertThatThrownBy(() -> probe.attempt().with(limit + 1), row.source())
                            .isInstanceOf(Exception.class)
                            .hasMessageContaining(probe.words().replace("#", Integer.toString(limit)));
                }));
    }

    private static void requireTest(String... classAndMethod) throws IOException {
        String name = "/" + classAndMethod[0] + ".java";
        assertThat(LimitsPage.sources("test"))
                .filteredOn(file -> file.toString().endsWith(name))
                .anySatisfy(file -> assertThat(file).content(UTF_8).contains("void " + classAndMethod[1] + "("));
    }
}
