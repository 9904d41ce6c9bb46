"""Who may reach which data, as SQL migrations, Supabase's settings and Firebase's rules say."""
