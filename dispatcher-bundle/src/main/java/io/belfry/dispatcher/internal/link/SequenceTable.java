package io.belfry.dispatcher.internal.link;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Stores items under consecutive ticket numbers from 1, in arrays ("books") so that most calls touch no map. One thread issues tickets, and
 * any thread redeems them.
 *
 * @param <T> what a ticket stands for
 */
final class SequenceTable<T> {
    private static final int BOOK_BITS = 6;
    private static final int BOOK_SIZE = 1 << BOOK_BITS;

    private static final class Book<T> {
        final long number;
        final AtomicReferenceArray<@Nullable T> pages = new AtomicReferenceArray<>(BOOK_SIZE);
        final AtomicInteger unredeemed = new AtomicInteger(BOOK_SIZE);

        Book(long number) {
            this.number = number;
        }
    }

    private final Map<Long, Book<T>> books = new ConcurrentHashMap<>();
    private Book<T> issuing = new Book<>(-1);
    private volatile Book<T> redeeming = issuing;
    private long issued;

    long issue(T item) {
        if (issuing.number != issued >> BOOK_BITS) {
            issuing = new Book<>(issued >> BOOK_BITS);
            books.put(issuing.number, issuing);
        }
        issuing.pages.lazySet((int) issued & (BOOK_SIZE - 1), item);
        return ++issued;
    }

    /** Removes and returns the ticket's item, or returns null if it was never issued or is already redeemed. */
    @Nullable
    T redeem(long ticket) {
        long place = ticket - 1;
        Book<T> book = redeeming;
        if (book.number != place >> BOOK_BITS) {
            book = books.get(place >> BOOK_BITS);
            if (book == null) {
                return null;
            }
            redeeming = book;
        }
        T item = book.pages.getAndSet((int) place & (BOOK_SIZE - 1), null);
        if (item != null && book.unredeemed.decrementAndGet() == 0) {
            books.remove(book.number);
        }
        return item;
    }

    /** Ticket numbers in ascending order: every open one, and some that are redeemed or not yet issued. */
    LongStream perhapsOpen() {
        return books.keySet().stream()
                .sorted()
                .flatMapToLong(book -> LongStream.rangeClosed((book << BOOK_BITS) + 1, (book + 1) << BOOK_BITS));
    }
}
