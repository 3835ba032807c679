package io.belfry.mdsal;

import io.belfry.api.MemberClaims;
import io.belfry.mdsal.BridgeReport.State;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opendaylight.mdsal.common.api.LogicalDatastoreType;
import org.opendaylight.mdsal.dom.api.DOMDataTreeChangeListener;
import org.opendaylight.mdsal.dom.api.DOMDataTreeIdentifier;
import org.opendaylight.mdsal.dom.api.DOMMountPoint;
import org.opendaylight.mdsal.dom.api.DOMMountPointListener;
import org.opendaylight.yangtools.concepts.Registration;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier.NodeIdentifierWithPredicates;
import org.opendaylight.yangtools.yang.data.api.schema.NormalizedNode;
import org.opendaylight.yangtools.yang.data.tree.api.DataTreeCandidate;
import org.opendaylight.yangtools.yang.model.api.EffectiveModelContext;

/**
 * Follows the devices that this controller holds: it claims their ids, and has them send their notifications. Every
 * controller of a cluster mounts every device, so the topology has to say which one has the session. Safe for any thread.
 */
final class DeviceSessions implements DOMMountPointListener, DOMDataTreeChangeListener {
    static final String KEY = "node-id";

    private static final int LONGEST_CLAIM_BYTES = 256;

    private final BridgeSides sides;
    private final ControllerServices controller;
    private final Runnable onChange;
    private final MemberClaims claims;
    private final Registration mountWatch;
    private final io.belfry.api.Registration singletonWatch;
    private final Map<YangInstanceIdentifier, MountedDevice> mounted = new HashMap<>();
    private final Map<YangInstanceIdentifier, TopologyNode> topology = new ConcurrentHashMap<>();
    /** The OpenFlow plugin names each switch's singleton after the switch. */
    private final Set<String> singletons = ConcurrentHashMap.newKeySet();

    private final Map<String, TypeAccount> accounts = new ConcurrentHashMap<>();
    private volatile List<DeviceRule> rules = List.of();
    private Optional<YangInstanceIdentifier> watched = Optional.empty();
    private @Nullable Registration topologyWatch;
    private boolean closed;

    /** {@code onChange} has {@link #follow} called soon, on another thread. */
    DeviceSessions(BridgeSides sides, ControllerServices controller, Runnable onChange) {
        this.sides = sides;
        this.controller = controller;
        this.onChange = onChange;
        claims = sides.broker().memberClaims(KEY);
        mountWatch = controller.mounts().registerProvisionListener(this);
        singletonWatch = controller.cluster().watchSingletons((name, runsHere) -> {
            // NETCONF's own are named by a path over several lines, which no event has as its key.
            if (name.lines().count() == 1 && (runsHere ? singletons.add(name) : singletons.remove(name))) {
                onChange.run();
            }
        });
    }

    /** Takes new models, which may bring NETCONF's or take it away. */
    void watchTopology(EffectiveModelContext models) {
        Optional<YangInstanceIdentifier> path = Optional.of(models)
                .filter(all -> !all.findModules(
                                TopologyNode.PATH.steps().getLast().module())
                        .isEmpty())
                .map(all -> new WatchedPath(TopologyNode.PATH, all).identifier());
        if (!path.equals(watched)) {
            closeTopologyWatch();
            watched = path;
            topologyWatch = path.map(nodes -> controller
                            .datastore()
                            .registerTreeChangeListener(
                                    DOMDataTreeIdentifier.of(LogicalDatastoreType.OPERATIONAL, nodes), this))
                    .orElse(null);
        }
    }

    /** Brings listeners, subscriptions and claims into line with the rules and the sessions. */
    void follow(List<DeviceRule> now) {
        // Outside the lock: a session that ends holds its own while it tells this class.
        followSessions(now)
                .forEach((device, node) -> streamFor(device, node)
                        .ifPresent(stream -> device.stream().open(stream, onChange)));
    }

    /** Returns the devices that are held here. */
    private synchronized Map<MountedDevice, TopologyNode> followSessions(List<DeviceRule> now) {
        rules = now;
        accounts.keySet().retainAll(now.stream().map(DeviceRule::name).toList());
        // MD-SAL cannot list its mount points, so those from before the bridge are found through the topology.
        topology.keySet().stream()
                .filter(path -> !mounted.containsKey(path))
                .forEach(path -> controller.mounts().getMountPoint(path).ifPresent(this::add));
        mounted.values().forEach(MountedDevice::follow);

        claims.set(new LinkedHashSet<>(heldIds()));
        return held();
    }

    @Override
    public void onMountPointCreated(DOMMountPoint mount) {
        add(mount);
        onChange.run();
    }

    @Override
    public synchronized void onMountPointRemoved(YangInstanceIdentifier path) {
        Optional.ofNullable(mounted.remove(path)).ifPresent(MountedDevice::close);
        onChange.run();
    }

    @Override
    public void onDataTreeChanged(List<DataTreeCandidate> changes) {
        for (DataTreeCandidate change : changes) {
            YangInstanceIdentifier device = change.getRootPath().coerceParent();
            NormalizedNode now = change.getRootNode().dataAfter();
            if (now == null) {
                topology.remove(device);
            } else {
                topology.put(device, TopologyNode.of(now, controller.cluster().selfAddress()));
            }
        }
        onChange.run();
    }

    @Override
    public void onInitialData() {}

    /** What this controller claims: the devices whose sessions it has, and the singletons that it runs. */
    synchronized List<String> heldIds() {
        return Stream.concat(held().keySet().stream().map(MountedDevice::nodeId), singletons.stream())
                .filter(key -> !key.isEmpty() && key.getBytes(StandardCharsets.UTF_8).length <= LONGEST_CLAIM_BYTES)
                .sorted()
                .toList();
    }

    synchronized List<BridgeReport.Row> rows() {
        Set<DeviceRule> active = held().keySet().stream()
                .flatMap(device -> device.rules().stream())
                .collect(Collectors.toSet());
        return rules.stream()
                .map(rule -> accountOf(rule)
                        .outgoingRow(
                                DeviceRule.TYPE_PREFIX + "*",
                                rule.name(),
                                active.contains(rule) ? State.ACTIVE : State.IDLE,
                                rule.priority(),
                                rule.guarantee(),
                                0))
                .toList();
    }

    /** One sentence for each cause, however many devices have it. */
    synchronized List<String> problems() {
        Map<String, List<String>> devices = new TreeMap<>();
        held().forEach((device, node) -> problemOf(device, node)
                .ifPresent(cause -> devices.computeIfAbsent(cause, unused -> new ArrayList<>())
                        .add(device.nodeId())));
        return devices.entrySet().stream()
                .map(each -> BridgeReport.inert("The device " + Collections.min(each.getValue())
                        + (each.getValue().size() > 1
                                ? ", like " + (each.getValue().size() - 1) + " more,"
                                : "") + " sends no notifications: " + each.getKey()))
                .toList();
    }

    void close() {
        mountWatch.close();
        singletonWatch.close();
        closeTopologyWatch();
        claims.close();
        synchronized (this) {
            closed = true;
            mounted.values().forEach(MountedDevice::close);
            mounted.clear();
        }
    }

    /** Listens before the mount point's first notification, which the controller hands over right after. */
    private synchronized void add(DOMMountPoint mount) {
        List<String> ids = mount.getIdentifier().getPathArguments().stream()
                .filter(NodeIdentifierWithPredicates.class::isInstance)
                .flatMap(entry -> ((NodeIdentifierWithPredicates) entry).values().stream())
                .map(Object::toString)
                .toList();
        if (!closed && ids.size() == 2 && !mounted.containsKey(mount.getIdentifier())) {
            var device = new MountedDevice(ids.get(0), ids.get(1), mount, sides, () -> rules, this::accountOf);
            mounted.put(mount.getIdentifier(), device);
            device.follow();
        }
    }

    private Map<MountedDevice, TopologyNode> held() {
        Map<MountedDevice, TopologyNode> held = new HashMap<>();
        mounted.forEach((path, device) -> Optional.ofNullable(topology.get(path))
                .filter(TopologyNode::heldHere)
                .ifPresent(node -> held.put(device, node)));
        return held;
    }

    /** Unless a rule names a stream, a device is not asked whose session could then serve nothing else. */
    private static Optional<String> streamFor(MountedDevice device, TopologyNode node) {
        List<String> streams = device.rules().stream().map(DeviceRule::stream).toList();
        return streams.stream()
                .filter(stream -> !stream.isEmpty() && !stream.equals(DeviceRule.NO_STREAM))
                .findFirst()
                .or(() -> Optional.of("NETCONF").filter(unused -> streams.contains("") && node.interleaves()))
                .filter(unused -> node.notifies());
    }

    private static Optional<String> problemOf(MountedDevice device, TopologyNode node) {
        if (streamFor(device, node).isPresent()) {
            return device.stream()
                    .failure()
                    .map(cause -> "create-subscription failed with " + cause + ", and is tried again.");
        }
        return device.rules().stream()
                .filter(rule -> rule.stream().isEmpty() && node.notifies())
                .findFirst()
                .map(rule ->
                        "it lacks the capability interleave, so a subscription could block its session. To subscribe all the same, set rule."
                                + rule.name() + ".stream to NETCONF.");
    }

    private TypeAccount accountOf(DeviceRule rule) {
        return accounts.computeIfAbsent(rule.name(), unused -> new TypeAccount());
    }

    private void closeTopologyWatch() {
        if (topologyWatch != null) {
            topologyWatch.close();
        }
        topology.clear();
    }
}
