package io.belfry.bench.systems;

import com.google.protobuf.ByteString;
import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.CommitSystem;
import io.belfry.bench.harness.CommitSystem.Kind;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.PortStats;
import io.belfry.bench.harness.RunFailure;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.MaintenanceGrpc;
import io.etcd.jetcd.api.PutRequest;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.StatusRequest;
import io.etcd.jetcd.api.StatusResponse;
import io.etcd.jetcd.api.WatchCreateRequest;
import io.etcd.jetcd.api.WatchGrpc;
import io.etcd.jetcd.api.WatchRequest;
import io.etcd.jetcd.api.WatchResponse;
import io.grpc.Channel;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Three etcd servers with default settings. Each JVM starts one, and is its client over gRPC. */
public final class Etcd implements CommitSystem {
    public static final String PROGRAM = "etcd";

    private static final int SWITCHES = 1_000;
    private static final ByteString UP = ByteString.copyFromUtf8("up");

    private BooleanSupplier leading = () -> false;

    @Override
    public BenchPublisher start(int member, List<Integer> ports, Path folder, Load load, CountingListener listener) {
        launch(member, ports, folder);
        Channel channel = NettyChannelBuilder.forAddress(BenchPorts.HOST, ports.get(member) + 1)
                .usePlaintext()
                .directExecutor()
                .proxyDetector(address -> null)
                .build();
        ByteString own = ByteString.copyFromUtf8("/read/node-" + member);
        var calls = KVGrpc.newBlockingStub(channel);
        var unusedReply = calls.withWaitForReady()
                .put(PutRequest.newBuilder().setKey(own).setValue(UP).build());
        StatusResponse status = MaintenanceGrpc.newBlockingStub(channel).status(StatusRequest.getDefaultInstance());
        leading = () -> status.getLeader() == status.getHeader().getMemberId();
        if (load.kind() == Kind.READ) {
            RangeRequest read = RangeRequest.newBuilder().setKey(own).build();
            return event -> {
                if (calls.range(read).getKvs(0).getValue().equals(UP)) {
                    listener.hear(event);
                }
            };
        }
        if (leads()) {
            watch(channel, status.getHeader().getRevision(), listener);
        }
        var puts = KVGrpc.newFutureStub(channel);
        Semaphore room = new Semaphore(load.inFlight());
        return event -> {
            room.acquire();
            // The listener notices a put that failed.
            puts.put(PutRequest.newBuilder()
                            .setKey(ByteString.copyFromUtf8("/switches/s" + event.sequence() % SWITCHES + "/sequence"))
                            .setValue(ByteString.copyFromUtf8(Long.toString(event.sequence())))
                            .build())
                    .addListener(room::release, Runnable::run);
        };
    }

    @Override
    public boolean leads() {
        return leading.getAsBoolean();
    }

    private static void launch(int member, List<Integer> ports, Path folder) {
        String url = "http://" + BenchPorts.HOST + ":";
        String peers = url + ports.get(member);
        String clients = url + (ports.get(member) + 1);
        String cluster = IntStream.range(0, ports.size())
                .mapToObj(each -> "node-" + each + "=" + url + ports.get(each))
                .collect(Collectors.joining(","));
        try {
            Process server = new ProcessBuilder(
                            PROGRAM,
                            "--name=node-" + member,
                            "--data-dir=" + folder,
                            "--initial-cluster=" + cluster,
                            "--listen-peer-urls=" + peers,
                            "--initial-advertise-peer-urls=" + peers,
                            "--listen-client-urls=" + clients,
                            "--advertise-client-urls=" + clients)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            Runtime.getRuntime()
                    .addShutdownHook(
                            new Thread(() -> server.destroyForcibly().onExit().join()));
        } catch (IOException e) {
            throw new RunFailure("etcd did not start: " + e.getMessage(), e);
        }
    }

    /** etcd keeps no order among puts that are open at once, so each is heard once all earlier ones have come. */
    private static void watch(Channel channel, long revision, CountingListener listener) {
        Queue<Long> early = new PriorityQueue<>();
        WatchGrpc.newStub(channel)
                .watch(new StreamObserver<>() {
                    @Override
                    public void onNext(WatchResponse response) {
                        response.getEventsList()
                                .forEach(put -> early.add(
                                        Long.valueOf(put.getKv().getValue().toStringUtf8())));
                        while (!early.isEmpty() && early.element() <= listener.heard()) {
                            listener.hear(PortStats.numbered(early.remove()));
                        }
                    }

                    @Override
                    public void onError(Throwable cause) {
                        // The listener then misses the rest.
                    }

                    @Override
                    public void onCompleted() {}
                })
                .onNext(WatchRequest.newBuilder()
                        .setCreateRequest(WatchCreateRequest.newBuilder()
                                .setKey(ByteString.copyFromUtf8("/switches/"))
                                .setRangeEnd(ByteString.copyFromUtf8("/switches0"))
                                .setStartRevision(revision))
                        .build());
    }
}
