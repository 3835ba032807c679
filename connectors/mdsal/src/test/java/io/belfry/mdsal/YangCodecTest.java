package io.belfry.mdsal;

import static io.belfry.mdsal.Fans.container;
import static io.belfry.mdsal.Fans.name;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.opendaylight.yangtools.yang.data.spi.node.ImmutableNodes.leafNode;

import io.belfry.model.internal.Json;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.opendaylight.yangtools.yang.common.Decimal64;
import org.opendaylight.yangtools.yang.common.Empty;
import org.opendaylight.yangtools.yang.common.QName;
import org.opendaylight.yangtools.yang.common.Uint32;
import org.opendaylight.yangtools.yang.common.Uint64;
import org.opendaylight.yangtools.yang.common.Uint8;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier.NodeIdentifier;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier.NodeIdentifierWithPredicates;
import org.opendaylight.yangtools.yang.data.api.schema.ContainerNode;
import org.opendaylight.yangtools.yang.data.api.schema.MapEntryNode;
import org.opendaylight.yangtools.yang.data.spi.node.ImmutableNodes;

class YangCodecTest {
    private final YangCodec codec = new YangCodec(TypeName.parse(Fans.STALLED), Fans.NAME, Fans.MODELS);

    @Test
    void everyKindOfLeafTakesItsFormOfRfc7951AndComesBackEqual() {
        QName warranty = QName.create("urn:example:vendor", "warranty");
        ContainerNode body = container(
                Fans.NAME,
                leafNode(name("tray"), Uint32.MAX_VALUE),
                leafNode(name("note"), "\"Lüfter\"\n"),
                leafNode(name("turns"), Uint64.MAX_VALUE),
                leafNode(name("drift"), Long.MIN_VALUE),
                leafNode(name("volts"), Decimal64.valueOf("11.975")),
                leafNode(name("trace"), new byte[] {0, -1, 2}),
                leafNode(name("cause"), name("dust")),
                leafNode(
                        name("where"),
                        YangInstanceIdentifier.builder()
                                .node(name("shelf"))
                                .node(name("tray"))
                                .nodeWithKey(name("tray"), name("id"), Uint32.TWO)
                                .build()),
                leafNode(name("silent"), Empty.value()),
                container(warranty, leafNode(QName.create(warranty, "void"), true)));

        Map<String, ?> payload = codec.encode(body);

        assertThat((Object) payload).isEqualTo(Json.parse("""
                {"tray":4294967295,"note":"\\"Lüfter\\"\\n","turns":"18446744073709551615","drift":"-9223372036854775808",
                 "volts":"11.975","trace":"AP8C","cause":"fans:dust","where":"/fans:shelf/tray[id='2']","silent":[null],
                 "vendor:warranty":{"void":true}}"""));
        assertThat(codec.decode(Json.write(payload))).isEqualTo(body);
    }

    @Test
    void emptyContainersAreKeptInListsChoicesAndAugmentations() {
        var blades = ImmutableNodes.newSystemMapBuilder().withNodeIdentifier(new NodeIdentifier(name("blade")));
        for (int id = 0; id < 20; id++) {
            blades.withChild(blade(id, id % 3 == 0 ? "bent" : "whole"));
        }
        ContainerNode body = container(
                Fans.NAME,
                container(name("blades"), blades.build()),
                container(QName.create("urn:example:vendor", "warranty")));

        assertThat(codec.decode(Json.write(codec.encode(body)))).isEqualTo(body);
        assertThat(codec.decode(Json.write(codec.encode(container(Fans.NAME))))).isEqualTo(container(Fans.NAME));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"tray":-1}                                        | tray
            {"tray":1.5}                                       | tray
            {"tray":null}                                      | tray
            {"tray":[]}                                        | tray
            {"tray":{}}                                        | tray
            {"tray":{"a":1}}                                   | tray.a
            {"note":"a","turns":"18446744073709551616"}        | turns
            {"trace":"%%%"}                                    | trace: a binary value must be Base64, padded and without spaces
            {"trace":"AP-_8C"}                                 | trace: a binary value must be Base64, padded and without spaces
            {"cause":"fans:mice"}                              | cause
            {"where":"/doors:front"}                           | where
            {"tags":["a","B"]}                                 | tags[1]
            {"blades":7}                                       | blades
            {"blades":{"blade":[{"id":1},{"id":256}]}}         | blades.blade[1].id
            {"blades":{"blade":[{"bent":{}}]}}                 | blade
            {"blades":{"blade":[{"id":1,"bent":{},"whole":{}}]}} | blades.blade[0].whole
            {"speed":1}                                        | speed
            {"acme:warranty\\u001b":{}}                        | acme:warranty\\u001b
            """)
    void aMisfitNamesTheTypeAndThePlaceAndNoValue(String payload, String place) {
        assertThatThrownBy(() -> codec.decode(payload))
                .hasMessage("fans:stalled does not fit its schema at " + place + ".")
                .hasNoCause();
    }

    @ParameterizedTest
    @CsvSource({
        "2030-01-31T08:00:00.123456789Z, 2030-01-31T08:00:00.123456789Z",
        "2030-01-31t09:30:00+01:30, 2030-01-31T08:00:00Z",
        "2016-12-31T15:59:60.5-08:00, 2016-12-31T23:59:59.5Z",
        "2030-01-31 08:00:00.123456, 2030-01-31T08:00:00.123456Z",
        "yesterday,"
    })
    void timestampsAreReadAsRestconfAndOsloWriteThem(String timestamp, Instant instant) {
        assertThat(EventTime.parse(timestamp).orElse(null)).isEqualTo(instant);
    }

    private static MapEntryNode blade(int id, String state) {
        return ImmutableNodes.newMapEntryBuilder()
                .withNodeIdentifier(NodeIdentifierWithPredicates.of(name("blade"), name("id"), Uint8.valueOf(id)))
                .withChild(leafNode(name("id"), Uint8.valueOf(id)))
                .withChild(ImmutableNodes.newChoiceBuilder()
                        .withNodeIdentifier(new NodeIdentifier(name("state")))
                        .withChild(container(name(state)))
                        .build())
                .build();
    }
}
