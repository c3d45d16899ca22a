export const base: string, key: string;
export function visit(shortURL: string, clicks: () => Promise<number | undefined>): Promise<string | null>;
