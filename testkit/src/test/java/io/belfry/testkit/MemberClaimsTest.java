package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.MemberClaims;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MemberClaimsTest extends ClusterFixture {
    private static final Selector OWNER = Selectors.owner("/number");

    @Test
    void earlierAndLaterSubscriptionsClaimWhatTheirMemberHoldsAndFollowIt() {
        simulate(3);
        Heard second = listen(2, OWNER);
        MemberClaims ofSecond = node(2).memberClaims("number");
        MemberClaims ofThird = node(3).memberClaims("number");
        ofSecond.set(Set.of("1", "2"));
        ofThird.set(Set.of("3"));
        Heard third = listen(3, OWNER);
        deliver(1, 2, 3);

        cluster.node(2).crash();
        ofThird.set(Set.of("1", "3"));
        deliver(1);

        assertThat(second.numbers()).containsExactly(1, 2);
        assertThat(third.numbers()).containsExactly(3, 1);
    }

    @Test
    void onlyPointersThatEndInTheFieldClaimAndClosingReleases() {
        simulate(1);
        MemberClaims held = node(1).memberClaims("number");
        held.set(Set.of("1"));
        Heard nested = listen(app(1, Selectors.owner("/keys/number")).group("nested"));
        Heard other = listen(app(1, Selectors.owner("/serial-number")).group("other"));

        assertThat(claimsOf(nested)).containsExactly("1");
        assertThat(claimsOf(other)).isEmpty();
        assertThatThrownBy(() -> held.set(Set.of("2", ""))).isInstanceOf(IllegalArgumentException.class);
        assertThat(claimsOf(nested)).containsExactly("1");
        held.close();
        assertThat(claimsOf(nested)).isEmpty();
    }

    @Test
    void aKeyReturnsWhenTheMemberThatOutbidItsHolderLetsGo() {
        simulate(3);
        Heard holder = listen(2, OWNER);
        listen(3, OWNER);
        node(2).memberClaims("number").set(Set.of("1"));
        cluster.settle();
        MemberClaims mistaken = node(3).memberClaims("number");
        mistaken.set(Set.of("1"));
        cluster.pass(Duration.ofSeconds(3));
        assertThat(claimsOf(holder)).isEmpty();

        mistaken.close();
        cluster.settle();
        deliver(1);

        assertThat(holder.numbers()).containsExactly(1);
    }

    @Test
    void anotherInstanceOnTheMemberTakesOverFromOneThatCloses() {
        simulate(2);
        node(2).memberClaims("number").set(Set.of("1"));
        Heard first = listen(2, OWNER);
        listen(2, OWNER).registration.close();

        deliver(1);

        assertThat(first.numbers()).containsExactly(1);
    }

    private void deliver(Integer... keys) {
        for (int key : keys) {
            assertThat(cluster.await(publish(1, key, AT_LEAST_ONCE)).delivered())
                    .isTrue();
        }
    }

    private List<String> claimsOf(Heard instance) {
        return cluster.node(1).view().claims(instance.registration.id());
    }
}
