package io.belfry.log.ratis;

import static java.util.Objects.requireNonNull;

import io.belfry.log.internal.LogSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.grpc.GrpcUtil;
import org.apache.ratis.thirdparty.io.grpc.CallOptions;
import org.apache.ratis.thirdparty.io.grpc.ManagedChannel;
import org.apache.ratis.thirdparty.io.grpc.MethodDescriptor;
import org.apache.ratis.thirdparty.io.grpc.Status;
import org.apache.ratis.thirdparty.io.grpc.netty.NettyChannelBuilder;
import org.apache.ratis.thirdparty.io.grpc.stub.ClientCalls;
import org.apache.ratis.thirdparty.io.grpc.stub.StreamObserver;
import org.jspecify.annotations.Nullable;

/** One connection to each other member's {@link MemberService}, which all shards share. Safe for any thread. */
final class MemberChannels {
    private static final int ANSWER_BYTES = 32 << 20;

    private final Executor threads;
    private final Map<String, ManagedChannel> channels = new HashMap<>();
    private @Nullable LogSettings settings;

    /** gRPC finds its classes through the context loader of {@code threads}. */
    MemberChannels(Executor threads) {
        this.threads = threads;
    }

    /** Takes the members' addresses and the keys or, with null, ends all connections for good. */
    synchronized void configure(@Nullable LogSettings next) {
        boolean same = next != null && settings != null && next.sharesServerWith(settings);
        for (String member : List.copyOf(channels.keySet())) {
            if (!same || next == null || !next.lists(member)) {
                requireNonNull(channels.remove(member)).shutdownNow();
            }
        }
        settings = next;
    }

    CompletableFuture<byte[]> call(
            MethodDescriptor<byte[], byte[]> method, String member, byte[] request, Duration deadline) {
        CompletableFuture<byte[]> answer = new CompletableFuture<>();
        threads.execute(() -> {
            try {
                ManagedChannel channel = channelTo(member);
                CallOptions options = CallOptions.DEFAULT.withDeadlineAfter(deadline.toNanos(), TimeUnit.NANOSECONDS);
                ClientCalls.asyncUnaryCall(
                        channel.newCall(method, options), request, new Reply(member, channel, answer));
            } catch (IOException | RuntimeException e) {
                answer.completeExceptionally(e);
            }
        });
        return answer;
    }

    private synchronized ManagedChannel channelTo(String member) throws IOException {
        ManagedChannel channel = channels.get(member);
        if (channel == null) {
            if (settings == null || !settings.others().contains(member)) {
                throw new IOException(member + " is not listed, or this member's replicas are stopped");
            }
            NettyChannelBuilder builder = NettyChannelBuilder.forTarget(
                            PeerClient.addressesOf(settings, List.of(member))
                                    .get(0)
                                    .getAddress())
                    .proxyDetector(address -> null)
                    .disableRetry()
                    .maxInboundMessageSize(ANSWER_BYTES)
                    .executor(threads);
            RatisTuning.tlsConfig(settings)
                    .ifPresentOrElse(
                            tls -> builder.sslContext(GrpcUtil.buildSslContextForClient(tls)), builder::usePlaintext);
            channel = builder.build();
            channels.put(member, channel);
        }
        return channel;
    }

    private record Reply(String member, ManagedChannel channel, CompletableFuture<byte[]> answer)
            implements StreamObserver<byte[]> {
        @Override
        public void onNext(byte[] value) {
            answer.complete(value);
        }

        /** gRPC would keep a connection that has gone silent, and wait ever longer before it tried a closed port again. */
        @Override
        public void onError(Throwable failure) {
            Status status = Status.fromThrowable(failure);
            if (status.getCode() == Status.Code.DEADLINE_EXCEEDED) {
                channel.enterIdle();
            } else {
                channel.resetConnectBackoff();
            }
            answer.completeExceptionally(new IOException(member
                    + (status.getCode() == Status.Code.ABORTED
                            ? " refused: " + status.getDescription()
                            : " did not answer")));
        }

        @Override
        public void onCompleted() {
            // The answer has come before this.
        }
    }
}
