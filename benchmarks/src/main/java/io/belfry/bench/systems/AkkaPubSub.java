package io.belfry.bench.systems;

import akka.actor.AbstractActor;
import akka.actor.ActorRef;
import akka.actor.ActorSystem;
import akka.actor.Address;
import akka.actor.Props;
import akka.cluster.Cluster;
import akka.cluster.pubsub.DistributedPubSub;
import akka.cluster.pubsub.DistributedPubSubMediator;
import akka.cluster.pubsub.DistributedPubSubMediator.Publish;
import akka.cluster.pubsub.DistributedPubSubMediator.Subscribe;
import akka.pattern.Patterns;
import akka.serialization.JSerializer;
import com.typesafe.config.ConfigFactory;
import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.EventCodec;
import io.belfry.bench.harness.NetworkEvent;
import io.belfry.bench.harness.RemoteSystem;
import io.belfry.bench.harness.Waiting;
import io.belfry.topic.state.Receive;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;

/** Akka's DistributedPubSub on Artery TCP. Events go by one topic, and grants of credit or echoes come back by another. */
public class AkkaPubSub implements RemoteSystem {
    private static final String NAME = "bench";
    private static final String EVENTS = "events";
    private static final String BACK = "back";

    @Override
    public BenchPublisher startPublisher(BenchPorts ports) {
        ActorSystem system = join(ports.publisher(), ports);
        CreditWindow window = new CreditWindow();
        subscribe(system, BACK, heard -> window.grant((Long) heard));
        return window.before(packing(topic(system, EVENTS)));
    }

    @Override
    public void startSubscriber(BenchPorts ports, CountingListener listener) {
        ActorSystem system = join(ports.subscriber(), ports);
        subscribe(system, EVENTS, unpacking(CreditWindow.granting(listener, topic(system, BACK)::accept)));
    }

    @Override
    public BenchPublisher startCaller(BenchPorts ports, CountingListener answers) {
        ActorSystem system = join(ports.publisher(), ports);
        subscribe(system, BACK, unpacking(answers::hear));
        return packing(topic(system, EVENTS));
    }

    @Override
    public void startEcho(BenchPorts ports) {
        ActorSystem system = join(ports.subscriber(), ports);
        subscribe(system, EVENTS, topic(system, BACK));
    }

    BenchPublisher packing(Consumer<Object> topic) {
        return topic::accept;
    }

    Consumer<Object> unpacking(Consumer<NetworkEvent> listener) {
        return message -> listener.accept((NetworkEvent) message);
    }

    private static Consumer<Object> topic(ActorSystem system, String name) {
        ActorRef mediator = DistributedPubSub.get(system).mediator();
        return message -> mediator.tell(new Publish(name, message), ActorRef.noSender());
    }

    private static ActorSystem join(int port, BenchPorts ports) {
        ActorSystem system = ActorSystem.create(
                NAME,
                ConfigFactory.load(ConfigFactory.parseMap(Map.of(
                                "akka.remote.artery.canonical.hostname",
                                BenchPorts.HOST,
                                "akka.remote.artery.canonical.port",
                                port))
                        .withFallback(ConfigFactory.parseResources(AkkaPubSub.class, "akka-pubsub.conf"))));
        Cluster.get(system).join(new Address("akka", NAME, BenchPorts.HOST, ports.publisher()));
        return system;
    }

    /** Returns once this node's mediator knows both topics. */
    private static void subscribe(ActorSystem system, String topic, Consumer<Object> action) {
        ActorRef mediator = DistributedPubSub.get(system).mediator();
        ActorRef subscriber = system.actorOf(Props.create(Subscriber.class, () -> new Subscriber(action)));
        ask(mediator, new Subscribe(topic, subscriber));
        Waiting.until(() -> (Integer) ask(mediator, DistributedPubSubMediator.getCountInstance()) == 2);
    }

    private static Object ask(ActorRef actor, Object question) {
        return Patterns.ask(actor, question, Duration.ofSeconds(30))
                .toCompletableFuture()
                .join();
    }

    private static final class Subscriber extends AbstractActor {
        private final Consumer<Object> action;

        Subscriber(Consumer<Object> action) {
            this.action = action;
        }

        @Override
        public Receive createReceive() {
            return receiveBuilder().matchAny(action::accept).build();
        }
    }

    /** Made by Akka, which finds its name in the configuration. */
    public static final class Serializer extends JSerializer {
        @Override
        public int identifier() {
            return 4_711;
        }

        @Override
        public boolean includeManifest() {
            return false;
        }

        @Override
        public byte[] toBinary(Object event) {
            return EventCodec.encode((NetworkEvent) event);
        }

        @Override
        public Object fromBinaryJava(byte[] bytes, Class<?> manifest) {
            return EventCodec.decode(bytes);
        }
    }
}
