import java.util.Random;
import java.util.concurrent.TimeUnit;

/**
 * Allocates, so that a JVM writes a GC log. Compiles on JDK 8 and later. System properties:
 *
 * <ul>
 *   <li>seconds: how long to run
 *   <li>live: MiB kept alive
 *   <li>kept: one allocation in this many replaces a live object
 *   <li>rate: MiB allocated each second, or 0 for as much as possible
 *   <li>chains: how many times to hold a long linked list, which makes one young pause long
 * </ul>
 */
public final class Churn {
    private static final int BLOCK_BYTES = 1024;
    private static final int BLOCKS_PER_MIB = 1024;
    private static final int REPLACED_ONE_IN = Integer.getInteger("kept", 16);
    private static final int CHAIN_LINKS = 500_000;
    private static final int CHAIN_LIFE_MIB = 24;
    private static final long NANOS_PER_SECOND = 1_000_000_000L;

    private static volatile Object sink;
    private static volatile Object chain;

    private Churn() {}

    private static Object[] linkedList() {
        Object[] head = null;
        for (int i = 0; i < CHAIN_LINKS; i++) {
            head = new Object[] {head};
        }
        return head;
    }

    private static void allocateOneMib(byte[][] live, Random random) {
        for (int i = 0; i < BLOCKS_PER_MIB; i++) {
            byte[] block = new byte[BLOCK_BYTES];
            if (i % REPLACED_ONE_IN == 0) {
                live[random.nextInt(live.length)] = block;
            }
            sink = block;
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        long length = Long.getLong("seconds", 2) * NANOS_PER_SECOND;
        long rate = Long.getLong("rate", 0);
        long chains = Long.getLong("chains", 0);
        byte[][] live = new byte[Integer.getInteger("live", 8) * BLOCKS_PER_MIB][BLOCK_BYTES];
        Random random = new Random(1);
        long start = System.nanoTime();
        long chainsMade = 0;
        long chainDropped = 0;
        for (long mib = 0, now = 0; now < length; mib++, now = System.nanoTime() - start) {
            allocateOneMib(live, random);
            if (now * (chains + 1) / length > chainsMade && chainsMade < chains) {
                chain = linkedList();
                chainsMade++;
                chainDropped = mib + CHAIN_LIFE_MIB;
            } else if (mib == chainDropped) {
                chain = null;
            }
            if (rate > 0) {
                TimeUnit.NANOSECONDS.sleep(mib * NANOS_PER_SECOND / rate - now);
            }
        }
    }
}
