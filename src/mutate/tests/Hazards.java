import java.io.*;
import java.util.*;
import java.util.function.*;

class Numbers {
    static final int LIMIT = 3;
    static final byte[] BYTES = {0, 1, 127, -128, (byte) 0xFF, 'a'};
    byte small = 127;
    char letter(boolean b, char c) { return b ? c : 0; }
    short narrow() { short s = LIMIT; s += 1; s = 5 + 1; return 32767; }
    long edges(long n) { return n + 2147483647 - -2147483648 + 0xFFFFFFFF + 9223372036854775807L + 0b1 + 07; }
    Float boxed(Integer i, Float f) { i++; i += 2; return f * i; }
}

class Glue {
    int signs(int a, int b) { return-a-+b+-1*/* c */a-(-b)- -(-a); }
    int bits(int a, int b, long c) { return a & b & ~a | b ^ a << c >>> b; }
    Object cast(double d) { return (Double) Math.max(-d, d); }
    int first(int[] a) { return Arrays.copyOf(new int[2], a.length)[0]; }
    String text(String s, int n, char c) { s += n + c; return n + c + s + (n + 1); }
}

class Assignment {
    final int fixed;
    final Object object;
    Assignment(boolean b, int n) {
        if (b) { fixed = n; object = this; return; }
        this.fixed = 1;
        object = new Object();
    }
    IntSupplier captured(boolean b, Reader in) throws IOException {
        int x, n;
        if (b) x = 1; else x = 2;
        if (!b || (n = in.read()) < 0) { in.close(); return null; }
        return () -> x + n;
    }
}

class Loops {
    static final boolean FOREVER = true;
    int endless(int n) { while (true) { if (n > 3) { n--; return n; } n++; } }
    int named(int n) { for (; FOREVER && 1 < 2; ) if (n-- > 0) return n; }
    int left(int n) { while (FOREVER) { if (n > 3) { n--; break; } n++; } return n; }
    void drain(Iterator<String> i) { while (i.hasNext() && FOREVER) i.next(); do i.remove(); while (!i.hasNext()); }
    void count(List<String> l) { while (l.size() > 0) l.remove(0); outer: for (String s : l) { if (s == null) { l.clear(); continue outer; } } }
}

class Exceptions {
    int one(Reader in) { try { in.reset(); return Math.abs(1); } catch (IOException e) { return 0; } }
    int two(Reader in) { try { return in.read() + in.read(); } catch (IOException | RuntimeException e) { return 0; } }
    void thrown(int n) { try { if (n > 0) { n++; throw new IOException(); } } catch (IOException e) { n = 0; } }
    void nested(Reader in) {
        try { try { in.reset(); } catch (IOException e) { in.close(); } } catch (IOException e) { }
    }
    void unlisted(RandomAccessFile file) { try { file.seek(0); } catch (IOException e) { } }
    void chosen(Reader in, int n) { try { switch (n) { case 1: in.reset(); break; default: n++; } } catch (IOException e) { } }
}

class Patterns {
    record Point(int x, int y) {
        Point { if (x < 0) x = y; }
    }
    int positive(Object o) { return o instanceof Point p && p.x() > 0 ? p.y() : 0; }
    int negative(Object o) { if (!(o instanceof String s) || s.isEmpty()) { o.notify(); return 0; } return s.length(); }
    boolean plain(Object o) { return o instanceof String || o instanceof Point p && p.x() == 1; }
}

class Nulls {
    void take(String s) { }
    void take(char[] s) { }
    int unbox(Map<String, Integer> m, String s) {
        take(s.trim());
        var copy = new StringBuilder(s.strip());
        int n = m.get(s);
        for (String t : List.of(s.trim())) n += Objects.requireNonNull(t.trim()).length();
        return m.get(copy.toString());
    }
    Optional<List<String>> empty(List<String> l) { l.forEach(s -> take(s)); l.removeIf(s -> s.length() > 1); return Optional.of(l); }
    <T extends Comparable<T>> T larger(T a, T b) { return a.compareTo(b) > 0 ? larger(b, a) : b; }
}

class Switches {
    enum Size { S(1), M(2), L(3); Size(int n) { } }
    int exhaustive(Size s) { return switch (s) { case S -> 1; case M -> { yield 2; } case L -> throw new Error(); }; }
    int sole(int n) { return switch (n) { case 1 -> n++; default -> throw new Error(); }; }
    byte narrow(int n) { return switch (n) { case 1, 2 -> 127; default -> 0; }; }
    void arrows(String s) { switch (s) { case "a" -> s.notify(); case "b" -> s = ""; } }
}

class OldSwitches {
    int groups(int n) {
        final int r;
        switch (n) { case 1: case 2: r = 1; break; case 3: int t = 1; r = t; break; case 4: t = 2; r = t; break; default: return 0; }
        switch (n) { case 1: n++; break; case 2: return 1; default: return 2; }
        scan: while (true) switch (n) { case 5: break scan; case 6: n++; case 7: { n--; break; } default: n = 0; }
        return r;
    }
}

class Constants {
    @SuppressWarnings(value = "a" + "b") final String name = "n";
    Runnable task = new Runnable() { int runs = 1; public void run() { runs++; } };
    static class Math { }
    int distance(int a, int b) { return a - b; }
    String block() { return """
        text""".trim(); }
}
