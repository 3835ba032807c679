package io.belfry.log.ratis;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.apache.ratis.thirdparty.io.grpc.MethodDescriptor;
import org.apache.ratis.thirdparty.io.grpc.ServerServiceDefinition;
import org.apache.ratis.thirdparty.io.grpc.Status;
import org.apache.ratis.thirdparty.io.grpc.stub.ServerCalls;
import org.apache.ratis.thirdparty.io.grpc.stub.StreamObserver;

/** Belfry's own gRPC service, beside Ratis's on the same port and under the same keys. Each method takes bytes and gives bytes. */
final class MemberService {
    private static final String NAME = "belfry.Member";

    private static final MethodDescriptor.Marshaller<byte[]> BYTES = new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(byte[] value) {
            return new ByteArrayInputStream(value);
        }

        @Override
        public byte[] parse(InputStream stream) {
            try {
                return stream.readAllBytes();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    };

    /** What a replica of a placed shard asks of its leader. */
    static final MethodDescriptor<byte[], byte[]> LEADER = method("Leader");

    /** What {@link io.belfry.log.internal.LogHost#call} sends. */
    static final MethodDescriptor<byte[], byte[]> STORAGE = method("Storage");

    private MemberService() {}

    /** The handlers run on {@code threads}, so that none holds up Raft's own messages. */
    static ServerServiceDefinition of(
            Map<MethodDescriptor<byte[], byte[]>, Function<byte[], CompletableFuture<byte[]>>> handlers,
            Executor threads) {
        ServerServiceDefinition.Builder service = ServerServiceDefinition.builder(NAME);
        handlers.forEach((method, handler) -> service.addMethod(
                method,
                ServerCalls.asyncUnaryCall((request, reply) ->
                        answer(CompletableFuture.completedFuture(request).thenComposeAsync(handler, threads), reply))));
        return service.build();
    }

    private static void answer(CompletableFuture<byte[]> outcome, StreamObserver<byte[]> reply) {
        var unused = outcome.whenComplete((answer, failure) -> {
            if (failure == null) {
                reply.onNext(answer);
                reply.onCompleted();
            } else {
                reply.onError(
                        Status.ABORTED.withDescription(failure.getMessage()).asRuntimeException());
            }
        });
    }

    private static MethodDescriptor<byte[], byte[]> method(String name) {
        return MethodDescriptor.newBuilder(BYTES, BYTES)
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName(MethodDescriptor.generateFullMethodName(NAME, name))
                .build();
    }
}
