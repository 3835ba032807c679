package io.belfry.bench.systems;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.ClusterSystem;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.NetworkEvent;
import io.belfry.bench.harness.Servers;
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
import java.nio.file.Path;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Three etcd servers with default settings. The client calls the leader over gRPC. */
public final class Etcd implements ClusterSystem {
    public static final String PROGRAM = "etcd";

    private static final ByteString READ = ByteString.copyFromUtf8("/read/state");
    private static final ByteString UP = ByteString.copyFromUtf8("up");

    private @Nullable Channel leader;

    @Override
    public void connect(List<Integer> ports, Path folder) {
        IntStream.range(0, MEMBERS).forEach(member -> launch(member, ports, folder.resolve("node-" + member)));
        for (int member = 0; member < MEMBERS; member++) {
            Channel channel = NettyChannelBuilder.forAddress(BenchPorts.HOST, ports.get(member) + 1)
                    .usePlaintext()
                    .directExecutor()
                    .proxyDetector(address -> null)
                    .build();
            var unusedReply = KVGrpc.newBlockingStub(channel)
                    .withWaitForReady()
                    .put(PutRequest.newBuilder().setKey(READ).setValue(UP).build());
            StatusResponse status = statusOf(channel);
            leader = status.getLeader() == status.getHeader().getMemberId() ? channel : leader;
        }
    }

    @Override
    public BenchPublisher open(Work work, CountingListener listener) {
        Channel channel = requireNonNull(leader);
        if (work == Work.SERIAL_READ) {
            var calls = KVGrpc.newBlockingStub(channel);
            RangeRequest read = RangeRequest.newBuilder().setKey(READ).build();
            return event -> {
                if (calls.range(read).getKvs(0).getValue().equals(UP)) {
                    listener.hear(event);
                }
            };
        }
        String prefix = "/" + work.scenario;
        watch(channel, prefix, statusOf(channel).getHeader().getRevision(), listener);
        var puts = KVGrpc.newFutureStub(channel);
        Semaphore room = new Semaphore(work.inFlight);
        return event -> {
            room.acquire();
            // The listener notices a put that failed.
            puts.put(PutRequest.newBuilder()
                            .setKey(ByteString.copyFromUtf8(
                                    prefix + "/s" + event.sequence() % BelfryData.SWITCHES + "/sequence"))
                            .setValue(ByteString.copyFromUtf8(Long.toString(event.sequence())))
                            .build())
                    .addListener(room::release, Runnable::run);
        };
    }

    private static StatusResponse statusOf(Channel channel) {
        return MaintenanceGrpc.newBlockingStub(channel).status(StatusRequest.getDefaultInstance());
    }

    private static void launch(int member, List<Integer> ports, Path folder) {
        String url = "http://" + BenchPorts.HOST + ":";
        String peers = url + ports.get(member);
        String clients = url + (ports.get(member) + 1);
        String cluster = IntStream.range(0, MEMBERS)
                .mapToObj(each -> "node-" + each + "=" + url + ports.get(each))
                .collect(Collectors.joining(","));
        Servers.start(
                PROGRAM,
                "--name=node-" + member,
                "--data-dir=" + folder,
                "--initial-cluster=" + cluster,
                "--listen-peer-urls=" + peers,
                "--initial-advertise-peer-urls=" + peers,
                "--listen-client-urls=" + clients,
                "--advertise-client-urls=" + clients);
    }

    /** etcd keeps no order among puts that are open at once, so each is heard once all earlier ones have come. */
    private static void watch(Channel channel, String prefix, long revision, CountingListener listener) {
        Queue<Long> early = new PriorityQueue<>();
        WatchGrpc.newStub(channel)
                .watch(new StreamObserver<>() {
                    @Override
                    public void onNext(WatchResponse response) {
                        response.getEventsList()
                                .forEach(put -> early.add(
                                        Long.valueOf(put.getKv().getValue().toStringUtf8())));
                        while (!early.isEmpty() && early.element() <= listener.heard()) {
                            listener.hear(NetworkEvent.numbered(early.remove()));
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
                                .setKey(ByteString.copyFromUtf8(prefix + "/"))
                                .setRangeEnd(ByteString.copyFromUtf8(prefix + "0"))
                                .setStartRevision(revision))
                        .build());
    }
}
